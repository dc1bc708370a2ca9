import { Listr } from "listr2";

export interface TaskState {
  title: string;
  /** Shown under the title, and replaced at each redraw. */
  details: readonly string[];
}

export interface TaskDisplay {
  /** Stays on the screen, unlike the details. */
  note(message: string): void;
  end(): void;
}

const REDRAW_MS = 250;

/** A live display, redrawn from `read`. It takes over both standard streams, and prints what they got when it ends. */
export function displayTask(read: () => TaskState): TaskDisplay {
  const notes: string[] = [];
  let end = (): void => {};
  const ended = new Promise<void>((resolve) => (end = resolve));
  const list = new Listr(
    {
      title: read().title,
      rendererOptions: { persistentOutput: true },
      async task(_context, task) {
        const draw = (): void => {
          const { title, details } = read();
          task.title = title;
          task.output = [...notes, ...details].join("\n");
        };
        const ticker = setInterval(draw, REDRAW_MS);
        await ended;
        clearInterval(ticker);
        draw();
      },
    },
    // Ctrl-C is the command's to handle: it has a link to restore.
    { registerSignalListeners: false },
  );
  void list.run();
  return { note: (message) => void notes.push(message), end };
}
