export interface Fault {
  kind:
    | "permissions"
    | "link"
    | "leftover"
    | "cache"
    | "lines"
    | "backup"
    | "secret"
    | "size"
    | "config"
    | "setting"
    | "install";
  problem: string;
  mend: string;
  /** Mends it, and says what was done. It never touches a JSONL line or a backup's content. */
  fix?(): string;
}
