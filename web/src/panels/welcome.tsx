import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, Prose } from "../ui/controls";
import { recall, remember } from "../work/preferences";

const STEPS = [
  ["Write a roll", "Change `3d6` to `2d10`. The odds follow as you type."],
  ["Drag a knob", "Every `knob` in the rules gets a slider."],
  ["Ask for more", "Sweep draws the whole curve. Tune finds the number for you."],
] as const;

export function Welcome({ onGuide }: { onGuide: () => void }): VNode | null {
  const [isDone, setIsDone] = useState(recall("welcomed") !== undefined);
  if (isDone) return null;
  const dismiss = (): void => {
    remember("welcomed", "yes");
    setIsDone(true);
  };
  return (
    <aside class="welcome" aria-label="Welcome">
      <ol>
        {STEPS.map(([title, says]) => (
          <li>
            <strong>{title}</strong> <Prose text={says} />
          </li>
        ))}
      </ol>
      <div class="actions">
        <Button label="Hide these tips" icon="close" look="bare" onClick={dismiss} />
        <Button label="Guide" look="link" onClick={onGuide} />
      </div>
    </aside>
  );
}
