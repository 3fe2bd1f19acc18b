import { turned, type Box, type Turn } from "./geometry.ts";
import { floatAt, matrixAt, type Matrix, type Pdf } from "./pdfium.ts";

/** The straight lines on a page. */
export interface Rules {
  across: Box[];
  down: Box[];
}

const [PATH, IMAGE, FORM] = [2, 3, 5];
const LINE_TO = 0;
const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
/** In points. A thicker box is a cell's shading. */
const MAX_RULE_WIDTH = 2.5;
/** A longer path is a chart's curve or a letter's outline. */
const MAX_RULE_SEGMENTS = 600;
/** A smaller share of the page is a logo. */
const MIN_PICTURE = 0.1;
/** About a line of letters drawn as outlines. */
const MIN_OUTLINE_SEGMENTS = 1000;

type Point = [x: number, y: number];

export function rulesOf(pdf: Pdf, page: number, turn: Turn): Rules {
  const boxes: Box[] = [];
  for (const { object, type, matrix } of objectsOf(pdf, page)) {
    if (type !== PATH) continue;
    const bounds = boundsOf(pdf, object, matrix, turn);
    if (isThin(bounds)) boxes.push(bounds);
    else boxes.push(...edgesOf(pdf, object, matrix, turn));
  }
  const isAcross = (box: Box): boolean => box.right - box.left > Math.max(box.bottom - box.top, MAX_RULE_WIDTH);
  const isDown = (box: Box): boolean => box.bottom - box.top > Math.max(box.right - box.left, MAX_RULE_WIDTH);
  return { across: boxes.filter(isAcross), down: boxes.filter(isDown) };
}

/** Whether a page shows something that may be text in another form: a scan, or letters drawn as outlines. */
export function hasPicture(pdf: Pdf, page: number): boolean {
  let [area, segments] = [0, 0];
  for (const { object, type, matrix } of objectsOf(pdf, page)) {
    if (type === PATH) segments += pdf.api.FPDFPath_CountSegments(object);
    if (type !== IMAGE) continue;
    const { left, right, top, bottom } = boundsOf(pdf, object, matrix, 0);
    area += (right - left) * (bottom - top);
  }
  const pageArea = pdf.api.FPDF_GetPageWidthF(page) * pdf.api.FPDF_GetPageHeightF(page);
  return area > pageArea * MIN_PICTURE || segments > MIN_OUTLINE_SEGMENTS;
}

/** What is drawn on a page, or in a group on it, with the matrix that places each object on the page. */
function* objectsOf(
  pdf: Pdf,
  holder: number,
  group?: Matrix,
): Generator<{ object: number; type: number; matrix: Matrix }> {
  const { api } = pdf;
  const count = group ? api.FPDFFormObj_CountObjects(holder) : api.FPDFPage_CountObjects(holder);
  for (let index = 0; index < count; index++) {
    const object = group ? api.FPDFFormObj_GetObject(holder, index) : api.FPDFPage_GetObject(holder, index);
    const type = api.FPDFPageObj_GetType(object);
    if (type === FORM) yield* objectsOf(pdf, object, placing(pdf, object, group ?? IDENTITY));
    else if (type === PATH || type === IMAGE) yield { object, type, matrix: group ?? IDENTITY };
  }
}

function boundsOf(pdf: Pdf, object: number, matrix: Matrix, turn: Turn): Box {
  const { api, out } = pdf;
  api.FPDFPageObj_GetBounds(object, out, out + 4, out + 8, out + 12);
  const corners = [0, 2].map((index) => moved([floatAt(pdf, index), floatAt(pdf, index + 1)], matrix));
  return boxAround(corners, turn);
}

/** The straight edges of a stroked path, or the thin pieces of a filled one. */
function edgesOf(pdf: Pdf, path: number, group: Matrix, turn: Turn): Box[] {
  const { api, out } = pdf;
  const count = api.FPDFPath_CountSegments(path);
  api.FPDFPath_GetDrawMode(path, out, out + 4);
  const isStroked = api.pdfium.HEAP32[out / 4 + 1] !== 0;
  if (count > MAX_RULE_SEGMENTS || (!isStroked && count <= 5)) return [];
  const matrix = placing(pdf, path, group);
  const pieces: Point[][] = [];
  for (let index = 0; index < count; index++) {
    const segment = api.FPDFPath_GetPathSegment(path, index);
    api.FPDFPathSegment_GetPoint(segment, out, out + 4);
    if (api.FPDFPathSegment_GetType(segment) !== LINE_TO) pieces.push([]);
    pieces.at(-1)?.push(moved([floatAt(pdf, 0), floatAt(pdf, 1)], matrix));
  }
  const shapes = isStroked
    ? pieces.flatMap((points) => points.map((_, index) => points.slice(index, index + 2)))
    : pieces;
  return shapes.map((points) => boxAround(points, turn)).filter(isThin);
}

function placing(pdf: Pdf, object: number, group: Matrix): Matrix {
  pdf.api.FPDFPageObj_GetMatrix(object, pdf.out);
  const [a, b, c, d, e, f] = matrixAt(pdf);
  const linear: Matrix = [group[0], group[1], group[2], group[3], 0, 0];
  return [...moved([a, b], linear), ...moved([c, d], linear), ...moved([e, f], group)];
}

function moved([x, y]: Point, [a, b, c, d, e, f]: Matrix): Point {
  return [a * x + c * y + e, b * x + d * y + f];
}

function boxAround(points: readonly Point[], turn: Turn): Box {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return turned(turn, Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
}

function isThin({ left, right, top, bottom }: Box): boolean {
  return Math.min(right - left, bottom - top) <= MAX_RULE_WIDTH;
}
