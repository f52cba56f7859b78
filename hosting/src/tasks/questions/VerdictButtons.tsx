import type { QaReviewEntry } from "../../api/types";
import { t } from "../../i18n/language";

export type Verdict = QaReviewEntry["verdict"];

/** Their shortcuts are 1, 2 and 3, because a letter would depend on the keyboard layout. */
export const VERDICTS: Verdict[] = ["accepted", "corrected", "rejected"];

export function VerdictButtons({
  selected,
  onSelect,
}: {
  selected?: Verdict;
  onSelect(verdict: Verdict): void;
}) {
  return (
    <div class="grid grid-cols-3 gap-2">
      {VERDICTS.map((verdict, index) => (
        <button
          type="button"
          class="button px-1 max-sm:text-sm"
          aria-pressed={selected === verdict}
          aria-keyshortcuts={String(index + 1)}
          onClick={() => onSelect(verdict)}
        >
          {t().qa.review.actions[verdict]}
        </button>
      ))}
    </div>
  );
}
