export type Expression = number | { operator: Operator; left: Expression; right: Expression } | { negated: Expression };
type Operator = "+" | "-" | "*" | "/" | "^";

/** Far more than a sentence's arithmetic needs, and it bounds the parser's recursion. */
const MAX_FORMULA_CHARS = 400;
const SYMBOL = /\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?(?:e-2)?|\d*\.?\d+(?:e-?\d{1,2})?|\S/g;

/** "48 - 40 = 8" and "=48 - 40" are both "48 - 40". */
export function withoutResult(formula: string): string {
  return formula.replace(/^\s*=|[=≈][^=≈]*$/g, "");
}

/** Numbers, `+ - * / ^` and brackets. Anything else, such as a name or a call, gives nothing. */
export function parseArithmetic(formula: string): Expression | undefined {
  if (formula.length > MAX_FORMULA_CHARS) return undefined;
  const plain = withoutResult(formula)
    .replace(/\p{Sc}/gu, "")
    .replace(/ ?%/g, "e-2")
    .replaceAll("**", "^")
    .replace(/[×x·]/g, "*")
    .replaceAll("÷", "/")
    .replace(/[−–]/g, "-");
  const symbols: string[] = plain.match(SYMBOL) ?? [];
  let at = 0;
  let broken = false;

  function take<T extends string>(...wanted: T[]): T | undefined {
    const found = wanted.find((symbol) => symbol === symbols[at]);
    if (found) at += 1;
    return found;
  }
  function chain(operand: () => Expression, ...operators: Operator[]): Expression {
    let left = operand();
    for (let operator = take(...operators); operator; operator = take(...operators)) {
      left = { operator, left, right: operand() };
    }
    return left;
  }
  function sum(): Expression {
    return chain(() => chain(power, "*", "/"), "+", "-");
  }
  function power(): Expression {
    if (take("-")) return { negated: power() };
    const left = atom();
    return take("^") ? { operator: "^", left, right: power() } : left;
  }
  function atom(): Expression {
    if (take("(")) {
      const inner = sum();
      if (!take(")")) broken = true;
      return inner;
    }
    const value = Number(symbols[at++]?.replaceAll(",", ""));
    if (Number.isNaN(value)) broken = true;
    return value;
  }

  const expression = sum();
  return broken || at < symbols.length ? undefined : expression;
}

export function operandsOf(expression: Expression): number[] {
  if (typeof expression === "number") return [expression];
  if ("negated" in expression) return operandsOf(expression.negated);
  return [...operandsOf(expression.left), ...operandsOf(expression.right)];
}

/** `valueOf` may stand in another value for each operand. */
export function evaluate(expression: Expression, valueOf = (operand: number): number => operand): number {
  if (typeof expression === "number") return valueOf(expression);
  if ("negated" in expression) return -evaluate(expression.negated, valueOf);
  const [a, b] = [evaluate(expression.left, valueOf), evaluate(expression.right, valueOf)];
  return { "+": a + b, "-": a - b, "*": a * b, "/": a / b, "^": a ** b }[expression.operator];
}

/** The expression and every operation inside it, outermost first. A lone number is no operation. */
export function operationsOf(expression: Expression): Expression[] {
  if (typeof expression === "number") return [];
  if ("negated" in expression) return operationsOf(expression.negated);
  return [expression, ...operationsOf(expression.left), ...operationsOf(expression.right)];
}

/** Whether the expression divides anywhere. */
export function divides(expression: Expression): boolean {
  return operationsOf(expression).some(
    (each) => typeof each === "object" && "operator" in each && each.operator === "/",
  );
}
