/** Hit testing for text units. It uses `Range` rectangles, so the passage needs no element per word. */
import type { Span } from "./spans";

export function getRects(root: Element, span: Span): DOMRect[] {
  const range = new Range();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let nodeOffset = 0; nodeOffset < span.end && walker.nextNode(); ) {
    const node = walker.currentNode as Text;
    if (span.start >= nodeOffset) range.setStart(node, Math.min(span.start - nodeOffset, node.length));
    range.setEnd(node, Math.min(span.end - nodeOffset, node.length));
    nodeOffset += node.length;
  }
  return [...range.getClientRects()];
}

/** Returns the unit nearest to (`x`, `y`) on the nearest line. The point may be between words or lines. */
export function findUnitAtPoint(root: Element, units: Span[], x: number, y: number): Span | undefined {
  const halfLineHeight = Number.parseFloat(getComputedStyle(root).lineHeight) / 2;
  const getCenterY = (rect?: DOMRect) => (rect ? (rect.top + rect.bottom) / 2 : 0);

  // Binary search for the first unit that reaches `y`. Lines are in text order in every script.
  let low = 0;
  for (let high = units.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (getCenterY(getRects(root, units[middle] as Span).at(-1)) + halfLineHeight < y) low = middle + 1;
    else high = middle;
  }

  let nearest = units[low];
  let minDistance = Infinity;
  for (const unit of units.slice(low)) {
    const rects = getRects(root, unit);
    if (getCenterY(rects[0]) - halfLineHeight > y) break;
    for (const rect of rects.filter((rect) => Math.abs(getCenterY(rect) - y) <= halfLineHeight)) {
      const distance = Math.max(rect.left - x, x - rect.right, 0);
      if (distance < minDistance) [nearest, minDistance] = [unit, distance];
    }
  }
  return nearest;
}

/** Returns the unit one line below (`step` 1) or above (`step` -1) `origin`. */
export function findUnitOnAdjacentLine(
  root: Element,
  units: Span[],
  origin: Span,
  step: 1 | -1,
): Span | undefined {
  const [rect] = getRects(root, origin);
  if (!rect) return origin;
  const lineHeight = Number.parseFloat(getComputedStyle(root).lineHeight);
  const unit = findUnitAtPoint(
    root,
    units,
    (rect.left + rect.right) / 2,
    (rect.top + rect.bottom) / 2 + step * lineHeight,
  );
  // If the line above is empty, the hit test returns a unit of the original line.
  return unit && (unit.start - origin.start) * step > 0 ? unit : units[units.indexOf(origin) + step];
}
