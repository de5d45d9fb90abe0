// What /api/overview answers.

export interface Overview {
  version: string;
  uptimeMs: number;
  chrome: "starting" | "running" | "stopped" | "failed";
  viewer: { tenant: string; scope: string; operator: boolean; desktop: boolean };
  root: Actor;
  sessions: Session[];
  questions: Question[];
  calls: Call[];
}

export interface Question {
  id: string;
  text: string;
  choices: string[];
  session: string;
}

export interface Actor {
  kind: string;
  name?: string;
  state: "running" | "resting" | "given up";
  restarts?: number;
  lastFailure?: string;
  breaker?: "closed" | "open" | "half-open";
  openElementBreakers?: number;
  children?: Actor[];
}

export interface Session {
  id: string;
  name: string;
  tenant: string;
  idleMs: number;
  node: Actor;
  tabs: Tab[];
  runs: Run[];
}

export interface Tab {
  id: string;
  url: string;
  title: string;
  asleep: boolean;
  dialog?: string;
}

export interface Run {
  id: string;
  name: string;
  status: "RUNNING" | "COMPLETED" | "PARTIAL" | "FAILED";
  total: number;
  finished: number;
  failed: number;
  working: number;
  durationMs: number;
  latest: { name: string; failed: boolean; text: string; durationMs: number }[];
}

export interface Call {
  id: number;
  toolName: string;
  sessionId: string;
  sessionName: string;
  args: string;
  status: "running" | "success" | "error" | "aborted";
  startTime: number;
  duration?: number;
  error?: string;
}

export interface Client {
  id: string;
  name: string;
  file: string;
  installed: boolean;
  state: "unreadable" | "unset" | "off" | "stale" | "ready";
  detail: string;
}

export interface Panel {
  id: string;
  title: string;
  place: "top" | "main" | "side" | "bottom";
  /** Called with each overview. null hides the panel. */
  render(overview: Overview): Node | null;
}
