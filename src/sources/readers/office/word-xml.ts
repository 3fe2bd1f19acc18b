/**
 * Mammoth passes over some of Word's markup together with the text in it. Each rule turns such markup into something
 * that it reads. They rely on the prefixes `w` and `m`, which every word processor writes.
 */
const RULES: [markup: RegExp, replacement: string][] = [
  // A field's result, text with a direction of its own, and a word under a pronunciation guide.
  [/<(\/?)w:(?:fldSimple|dir|bdo|ruby|rubyBase)\b/g, "<$1w:smartTag"],
  // Without a gap, the last figure of one page would run into the first of the next.
  [/<w:(?:br w:type="(?:page|column)"|ptab\b)[^<>]*\/>/g, "<w:tab/>"],
  [/<w:cr ?\/>/g, "<w:br/>"],
  // Hidden text is left out as struck-out text is.
  [/<w:(?:d?strike|vanish) w:val="(?:0|false)" ?\/>/g, ""],
  [/<(\/?)w:(?:dstrike|vanish)\b/g, "<$1w:strike"],
  // Read as one line, the fraction ½ would be 12. The mark shows that something stood here.
  [/<m:oMathPara\b[^<>]*>|<\/m:oMathPara>/g, ""],
  [/<m:oMath\b/g, "<w:r><w:t>[equation]</w:t></w:r><m:oMath"],
  // A row may begin some columns in. Without a cell there, its values would move left.
  [/<w:gridBefore (w:val="[1-9]\d?") ?\/>(.*?<\/w:trPr>)/gs, "$2<w:tc><w:tcPr><w:gridSpan $1/></w:tcPr></w:tc>"],
  // What a paragraph looked like before a tracked change, its number included.
  [/<w:pPrChange\b[^<>]*(?<!\/)>.*?<\/w:pPrChange>/gs, ""],
  // Looks and editing marks say nothing, and are most of the nodes that would be held in memory.
  [/<w:(?:rFonts|color|sz|szCs|lang|[bi]Cs|noProof|kern|shd|spacing|jc|ind|tcW|vAlign|proofErr)\b[^<>]*\/>/g, ""],
  [/ (?:w:rsid\w*|w14:(?:para|text)Id|xml:space)="\w*"(?=[^<>]*>)/g, ""],
  [/<w:([rp]Pr)><\/w:\1>/g, ""],
];

export function simplifyWordXml(xml: string): string {
  return RULES.reduce((text, [markup, by]) => text.replace(markup, by), xml);
}
