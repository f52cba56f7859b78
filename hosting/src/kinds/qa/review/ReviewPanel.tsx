/** The question under review, with the verdict controls. */

import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { CampaignDetail } from "../../../api/types";
import { MAX_REASON_LENGTH } from "../../../components/Form";
import { Icon } from "../../../components/Icon";
import { InlineError } from "../../../components/InlineError";
import { LineInput } from "../../../components/LineInput";
import { getTextAttributes } from "../../../i18n/format";
import { t } from "../../../i18n/language";
import { GranularityToggle, SecondTapHint, SelectionPreview } from "../../../selection/SelectionPreview";
import { getSpanText } from "../../../selection/spans";
import type { SelectionState } from "../../../selection/useSelection";
import { type Verdict, VerdictButtons } from "../../../tasks/questions/VerdictButtons";
import type { Judgement, QuestionReview } from "./judgements";
import { OtherAnswers, TypeSelects } from "./ReviewDetails";

interface Props {
  campaign: CampaignDetail;
  review: QuestionReview;
  positionLabel: string;
  selectionState: SelectionState;
  errorMessage: string | undefined;
  elementRef: RefObject<HTMLElement | null>;
  inputRef: RefObject<HTMLTextAreaElement | null>;
  onEdit(changes: Judgement): void;
  onVerdict(verdict: Verdict): void;
  onEnter(): void;
  onDone(): void;
  /** The Submit button, once every question has a verdict. */
  submitButton: ComponentChildren;
}

export function ReviewPanel({
  campaign,
  review,
  positionLabel,
  selectionState,
  errorMessage,
  elementRef,
  inputRef,
  submitButton,
  ...handlers
}: Props) {
  const { source, judgement, question, answer } = review;
  const [isCorrecting, isRejecting] = [judgement.verdict === "corrected", judgement.verdict === "rejected"];
  const messages = t().qa.review;
  const detailsRef = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    detailsRef.current?.scrollTo(0, 0);
  }, [source.id]);
  const inputProps = {
    elementRef: inputRef,
    onEnter: handlers.onEnter,
    onEscape: () => elementRef.current?.focus(),
  };

  return (
    <section ref={elementRef} tabIndex={-1} aria-label={positionLabel} class="card docked review-panel">
      <div ref={detailsRef} class="review-details">
        <div aria-live="polite" aria-atomic class="space-y-1">
          <p class="flex flex-wrap items-center gap-1.5 ps-1 text-xs font-medium text-muted">
            <span class="me-auto">{positionLabel}</span>
            {source.is_impossible && <span class="chip">{t().qa.unanswerable}</span>}
            <span class={`chip ${source.cause === "drawn" ? "" : "bg-accent-subtle text-foreground"}`}>
              {messages.causes[source.cause]}
            </span>
          </p>
          {!isCorrecting && (
            <div class="space-y-1.5 px-1" {...getTextAttributes(campaign)}>
              <p
                id="question-text"
                class="font-serif text-base/snug font-medium sm:text-lg/snug lg:text-xl/snug"
              >
                {question}
              </p>
              {answer && (
                <p class="line-clamp-4">
                  <mark>{getSpanText(selectionState.text, answer)}</mark>
                </p>
              )}
            </div>
          )}
        </div>
        {isCorrecting && (
          <>
            <LineInput
              {...inputProps}
              class="font-serif"
              aria-label={messages.wording}
              aria-describedby="rewording"
              {...getTextAttributes(campaign)}
              value={question}
              onValueChange={(question) => handlers.onEdit({ question })}
            />
            <p
              id="rewording"
              class={`rounded-lg px-1 text-xs ${review.isReworded ? "bg-accent-subtle px-2.5 py-1.5" : "text-muted"}`}
            >
              {messages.rewording}
            </p>
            <SelectionPreview
              selectionState={selectionState}
              placeholder={t().qa.placeholders[source.is_impossible ? "unanswerable" : "answerable"].answer}
            />
          </>
        )}
        <OtherAnswers
          campaign={campaign}
          context={selectionState.text}
          review={review}
          onEdit={handlers.onEdit}
        />
        {!isRejecting && <TypeSelects review={review} onEdit={handlers.onEdit} />}
      </div>
      <div class="review-controls">
        {isRejecting && (
          <LineInput
            {...inputProps}
            aria-label={messages.reason}
            placeholder={messages.reasonPlaceholder}
            maxLength={MAX_REASON_LENGTH}
            dir="auto"
            value={judgement.reason ?? ""}
            onValueChange={(reason) => handlers.onEdit({ reason })}
          />
        )}
        <InlineError>{errorMessage}</InlineError>
        <VerdictButtons selected={judgement.verdict} onSelect={handlers.onVerdict} />
        {(isCorrecting || isRejecting || submitButton) && (
          <div class="flex items-center gap-2">
            {isCorrecting && <GranularityToggle {...selectionState} />}
            {submitButton || (
              <button type="button" class="button primary ms-auto" onClick={handlers.onDone}>
                <Icon name="check" /> {t().qa.done}
              </button>
            )}
          </div>
        )}
      </div>
      {isCorrecting && <SecondTapHint {...selectionState} />}
    </section>
  );
}
