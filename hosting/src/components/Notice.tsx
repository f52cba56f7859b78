import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

const VARIANTS = {
  info: { icon: "lightbulb", colorClass: "bg-primary-subtle" },
  success: { icon: "check", colorClass: "bg-primary-subtle" },
  warning: { icon: "clock", colorClass: "bg-accent-subtle" },
  error: { icon: "alert", colorClass: "bg-danger-subtle [&>svg]:text-danger" },
} as const;

export function Notice({
  variant,
  children,
}: {
  variant: keyof typeof VARIANTS;
  children: ComponentChildren;
}) {
  const { icon, colorClass } = VARIANTS[variant];
  return (
    <div
      role={variant === "error" ? "alert" : "status"}
      class={`flex gap-2.5 rounded-xl px-3.5 py-3 text-start text-sm ${colorClass}`}
    >
      <Icon name={icon} size={20} />
      <div class="min-w-0 flex-1">{children}</div>
    </div>
  );
}
