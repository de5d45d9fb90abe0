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

// The pages beside the overview, and what their routes answer.

export interface Page {
  id: string;
  title: string;
  forOperator?: boolean;
  render(overview: Overview, item: string): HTMLElement[];
}

export interface Model {
  alias: string;
  baseUrl: string;
  model: string;
  hasKey: boolean;
  inputPrice?: number;
  outputPrice?: number;
  stronger?: string;
}

export interface Routine {
  name: string;
  intent?: string;
  parameters?: { name: string; default?: unknown }[];
  repairs?: { step: number; was: { args: { like: object } }; now: { args: { like: object } } }[];
  problem?: string;
}

export interface Recording {
  id: string;
  started: string;
  intent: string;
  live: boolean;
  url?: string;
  acts: { act: number; text: string; folded?: number; keyframe?: number }[];
}

export interface Ambiguity {
  act: number;
  text: string;
  options: { id: string; text: string }[];
}

export interface Message {
  role: "user" | "assistant" | "tool";
  text?: string;
  calls?: { id: string; name: string; args: string }[];
  callId?: string;
  view?: string;
  failed?: boolean;
  ours?: boolean;
}

export interface Conversation {
  id: string;
  task: string;
  started: string;
  status: "running" | "done" | "waiting" | "stopped" | "failed";
  answer: string;
  model: string;
  usage: { turns: number; inputTokens: number; outputTokens: number; cost: number; estimated?: boolean };
  folder: string;
  session?: string;
  tab?: string;
  recordings?: string[];
  messages: Message[];
}
