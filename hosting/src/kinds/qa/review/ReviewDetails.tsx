/** The other annotators' answers and flags, and the reviewer's selects for reasoning type and answer type. */

import type { CampaignDetail } from "../../../api/types";
import { Icon } from "../../../components/Icon";
import { t } from "../../../i18n/language";
import { getSpanText } from "../../../selection/spans";
import type { Judgement, QuestionReview } from "./judgements";

interface Props {
  review: QuestionReview;
  onEdit(changes: Judgement): void;
}

export function OtherAnswers({
  campaign,
  context,
  review,
  onEdit,
}: Props & { campaign: CampaignDetail; context: string }) {
  const { source, judgement, others } = review;
  const messages = t().qa.review;
  const areAllDropped = judgement.verdict === "rejected" || review.isReworded;
  if (others.length + source.flags.length === 0) return null;
  return (
    <ul aria-label={messages.otherAnswers} class="space-y-1 px-1 text-sm">
      {others.map((other, index) => (
        <li class="flex items-center gap-2">
          <span class="badge size-5 text-[0.6875rem]">{other.label}</span>
          <span class="min-w-0 flex-1">
            <bdi class="me-1 font-serif" lang={campaign.language}>
              {getSpanText(context, other)}
            </bdi>{" "}
            <span class={`text-xs font-medium ${other.agrees ? "text-success" : "text-danger"}`}>
              {other.agrees ? messages.agrees : messages.differs}
            </span>
          </span>
          {!areAllDropped && (
            <label class="checkbox-label shrink-0 gap-1.5 text-xs/6 text-muted">
              <input
                type="checkbox"
                checked={other.isDropped}
                onChange={(event) =>
                  onEdit({ drop: { ...judgement.drop, [index]: event.currentTarget.checked } })
                }
              />
              {messages.drop} <span class="sr-only">{other.label}</span>
            </label>
          )}
        </li>
      ))}
      {source.flags.map((flag) => (
        <li class="flex min-h-6 items-center gap-2 text-muted">
          <Icon name="flag" size={20} /> {messages.flagged[flag]}
        </li>
      ))}
    </ul>
  );
}

export function TypeSelects({ review, onEdit }: Props) {
  return (
    <div class="grid grid-cols-[6fr_7fr] gap-2">
      {(["reasoning_type", "answer_type"] as const).map((label) => {
        const { name, values } = t().qa.labels[label];
        const selectedValue = review.judgement[label] ?? "";
        return (
          <select
            class={`input min-h-9 min-w-0 truncate px-2 py-1 text-sm ${selectedValue ? "" : "text-muted"}`}
            aria-label={name}
            value={selectedValue}
            onChange={(event) => onEdit({ [label]: event.currentTarget.value || undefined })}
          >
            <option value="">{name}</option>
            {Object.entries(values).map(([value, text]) => (
              <option value={value}>{text}</option>
            ))}
          </select>
        );
      })}
    </div>
  );
}
