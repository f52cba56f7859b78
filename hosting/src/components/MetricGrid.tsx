import { formatNumber } from "../i18n/format";

/** A grid of three or four labelled numbers. */
export function MetricGrid({ metrics }: { metrics: (readonly [name: string, value: number])[] }) {
  return (
    <dl
      class={`grid gap-2 text-center ${metrics.length === 3 ? "grid-cols-3" : "grid-cols-2 sm:grid-cols-4"}`}
    >
      {metrics.map(([name, value]) => (
        <div class="flex flex-col-reverse justify-end rounded-xl bg-subtle px-1 py-3">
          <dt class="text-xs text-muted">{name}</dt>
          <dd class="font-serif text-3xl font-semibold">{formatNumber(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
