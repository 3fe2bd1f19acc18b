/** An entry is a date and a few lines. Weighing a longer box for each of its children would take quadratic time. */
const MAX_ENTRY_NODES = 20;

/** Whether an element dates one entry of a timeline. A list of other stories looks the same, but links to them. */
export function isEntryDate(element: Element): boolean {
  const entry = element.parentElement;
  if (!entry || !isShort(entry) || !isShort(element) || entry.querySelector("a, h1")) return false;
  const datesToo = (child: Element): boolean => isAlike(child, element) && /\d{4}/.test(child.textContent);
  return (
    entry.textContent.trim().length > 2 * element.textContent.trim().length &&
    neighboursOf(entry).some((other) => other.localName === entry.localName && [...other.children].some(datesToo))
  );
}

/** Whether a box with a price is one of a row and has a class more than its neighbour, as the "popular" plan in a price list has. */
export function isFeaturedCard(element: Element): boolean {
  return (
    /\p{Sc}/u.test(element.textContent) &&
    neighboursOf(element).some(
      ({ localName, classList }) =>
        localName === element.localName &&
        classList.length < element.classList.length &&
        [...classList].every((name) => element.classList.contains(name)),
    )
  );
}

/** Whether an element stands in one of a row of like boxes, as the entries of a listing do. */
export function isInRepeatedBox({ parentElement }: Element): boolean {
  return [parentElement, parentElement?.parentElement].some(
    (box) => box && isShort(box) && neighboursOf(box).some((other) => isAlike(box, other)),
  );
}

function neighboursOf({ previousElementSibling, nextElementSibling }: Element): Element[] {
  return [previousElementSibling, nextElementSibling].filter((each) => each !== null);
}

function isAlike(one: Element, other: Element): boolean {
  return one.localName === other.localName && one.className === other.className;
}

function isShort({ firstChild }: Element): boolean {
  let node = firstChild;
  for (let count = 0; node && count < MAX_ENTRY_NODES; count++) node = node.nextSibling;
  return node === null;
}
