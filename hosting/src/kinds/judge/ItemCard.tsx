/** The item to judge: its context, highlight and fields. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { CampaignDetail, JudgeProposal, JudgeView } from "../../api/types";
import { getTextAttributes } from "../../i18n/format";
import { getSettings } from "./questions";

export function ItemCard({ campaign, item }: { campaign: CampaignDetail; item: JudgeView }) {
  const codePoints = [...item.context];
  const start = item.highlight?.start ?? 0;
  const highlightText = item.highlight?.text ?? "";
  const isToken = item.proposals.length > 0;
  const sentenceRef = useRef<HTMLParagraphElement>(null);

  // On a narrow screen the sentence is a scroll container, so that the proposals stay visible. Center the
  // highlight.
  useLayoutEffect(() => {
    const [container, mark] = [sentenceRef.current, sentenceRef.current?.querySelector("mark")];
    if (container && mark)
      container.scrollTop = mark.offsetTop - (container.clientHeight - mark.offsetHeight) / 2;
  }, [item.context, start]);

  return (
    <article
      class={`card grid content-center gap-4 p-4 sm:min-h-44 sm:px-8 sm:py-6 ${isToken ? "max-sm:py-2" : "min-h-32"}`}
      translate={false}
    >
      <p
        ref={sentenceRef}
        class={`passage relative min-w-0 leading-relaxed ${isToken ? "max-sm:h-[18svh] max-sm:content-center max-sm:overflow-y-auto max-sm:text-base/normal" : ""}`}
        tabIndex={isToken ? 0 : undefined}
        {...getTextAttributes(campaign)}
      >
        {codePoints.slice(0, start).join("")}
        {highlightText && <mark class="font-semibold">{highlightText}</mark>}
        {codePoints.slice(start + [...highlightText].length).join("")}
      </p>
      <dl class="min-w-0 space-y-3 border-t border-divider pt-4 empty:hidden">
        {item.fields.map(({ name, text }) => (
          <div>
            <dt class="text-xs text-muted" dir="auto">
              {name}
            </dt>
            <dd class="font-serif text-lg whitespace-pre-wrap sm:text-xl" dir="auto">
              {text}
            </dd>
          </div>
        ))}
      </dl>
    </article>
  );
}

export function AnalysisText({ campaign, lemma, tag }: JudgeProposal & { campaign: CampaignDetail }) {
  const { legend } = getSettings(campaign);
  return (
    <span class="block min-w-0 text-start font-normal" translate={false}>
      <bdi class="me-1 font-serif text-lg font-semibold" lang={campaign.language}>
        {lemma}
      </bdi>{" "}
      <code class="text-sm wrap-anywhere">{tag}</code>{" "}
      <span class="block text-sm wrap-anywhere text-muted" dir="auto">
        {Object.hasOwn(legend, tag) && legend[tag]}
      </span>
    </span>
  );
}
