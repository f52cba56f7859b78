import type { RefObject } from "preact";
import type { CampaignDetail } from "../api/types";
import { getTextAttributes } from "../i18n/format";
import type { Span } from "./spans";

export interface Highlight extends Span {
  label: string;
  hue?: number;
  /** Renders only a wavy underline, with no background or label. */
  isFaint?: boolean;
}

interface Props {
  text: string;
  highlights: Highlight[];
  selection?: Span;
  hovered?: Span;
}

/**
 * Renders `text` unchanged, as segments split at each highlight's boundaries. The parent must be a
 * `.passage`.
 */
export function Highlights({ text, highlights, selection, hovered }: Props) {
  const offsets = [...highlights, selection, hovered].flatMap((span) => (span ? [span.start, span.end] : []));
  const boundaries = [...new Set([0, ...offsets, text.length])].sort((a, b) => a - b);

  return boundaries.slice(0, -1).map((start, index) => {
    const coversSegment = (span?: Span) => (span && span.start <= start && start < span.end) || undefined;
    const covering = highlights.filter((highlight) => coversSegment(highlight) && !highlight.isFaint);
    const labels = covering
      .filter((highlight) => highlight.start === start)
      .map((highlight) => highlight.label);
    const hues = covering.flatMap((highlight) => highlight.hue ?? []);
    return (
      <span
        data-hovered={coversSegment(hovered)}
        data-marked={covering.length > 0 || undefined}
        data-faint={
          highlights.some((highlight) => highlight.isFaint && coversSegment(highlight)) || undefined
        }
        data-hues={hues.length || undefined}
        style={hues.length ? { "--hue": hues.at(-1), "--outer-hue": hues[0] } : undefined}
        data-selected={coversSegment(selection)}
        data-label={labels.join(" ") || undefined}
      >
        {text.slice(start, boundaries[index + 1])}
      </span>
    );
  });
}

interface ReadOnlyPassageProps extends Props {
  campaign: CampaignDetail;
  class?: string;
  elementRef?: RefObject<HTMLDivElement | null>;
}

export function ReadOnlyPassage({
  campaign,
  class: className = "",
  elementRef,
  ...props
}: ReadOnlyPassageProps) {
  return (
    <div ref={elementRef} class={`passage ${className}`} {...getTextAttributes(campaign)} translate={false}>
      <Highlights {...props} />
    </div>
  );
}

export function revealSelection(passage: HTMLElement | null): void {
  passage?.querySelector("[data-selected]")?.scrollIntoView({ block: "nearest" });
}
