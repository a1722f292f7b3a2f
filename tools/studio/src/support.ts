export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** Without the digits that nobody has typed. */
export function brief(value: number, decimals = 3): string {
  return String(Number(value.toFixed(decimals)) + 0);
}

/** The least of 1, 2 and 5 times a power of ten that is at least this. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((it) => it * power >= value) ?? 10);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs one at a time. However often it is called meanwhile, it then runs once more. */
export function latest(work: () => Promise<void>): () => void {
  let isBusy = false;
  let isWanted = false;
  const run = (): void => {
    isWanted = isBusy;
    if (isBusy) return;
    isBusy = true;
    void work().finally(() => {
      isBusy = false;
      if (isWanted) run();
    });
  };
  return run;
}

export class Signal<Given extends unknown[] = []> {
  private readonly listeners: ((...given: Given) => void)[] = [];

  on(listener: (...given: Given) => void): void {
    this.listeners.push(listener);
  }

  fire(...given: Given): void {
    for (const listener of this.listeners) listener(...given);
  }
}
