import { useState } from "preact/hooks";
import type { CampaignDetail } from "../api/types";
import { type Granularity, isSameSpan, type Span } from "./spans";
import type { SelectionProps } from "./useGestures";

export interface SelectionState extends SelectionProps {
  onGranularityChange(granularity: Granularity): void;
  /** Ends the gesture, and restores word granularity. */
  reset(): void;
}

/** Holds the gesture state of a controlled `selection`. */
export function useSelection(
  { language, direction }: CampaignDetail,
  text: string,
  selection: Span | undefined,
  onChange: (span: Span | undefined) => void,
): SelectionState {
  const [granularity, setGranularity] = useState<Granularity>("word");
  const [isExtendable, setIsExtendable] = useState(false);
  return {
    text,
    language,
    direction,
    granularity,
    isExtendable,
    selection,
    onGranularityChange: setGranularity,
    onSelect(span, isExtendable) {
      setIsExtendable(isExtendable);
      if (!isSameSpan(span, selection)) onChange(span);
    },
    reset() {
      setIsExtendable(false);
      setGranularity("word");
    },
  };
}
