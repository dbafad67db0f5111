package org.jmca.base;

/** Where one host's instance of a component is in its life. To open again is a new instance. */
public enum ComponentState {
  /** Known from its metadata; no class is loaded. */
  FOUND,
  /** Its parameters are declared. */
  REGISTERED,
  /** Open beside its predecessor, and only queried by name until it is committed. */
  STANDBY,
  /** Takes part in selections. */
  OPEN,
  /** Takes part in no new selection, and closes with its last module. */
  DRAINING,
  /** Left out by the selection list, or not available here. */
  SKIPPED,
  /** Could not be loaded, or threw in register or open. */
  FAILED,
  /** Closed, stopped or replaced. */
  CLOSED;

  /** Whether the transition is legal. */
  public boolean canBecome(ComponentState next) {
    return switch (this) {
      case FOUND -> next == REGISTERED || next.isFinal();
      case REGISTERED -> next == OPEN || next == STANDBY || next.isFinal();
      case STANDBY -> next == OPEN || next == DRAINING;
      case OPEN -> next == DRAINING;
      case DRAINING -> next == CLOSED;
      case SKIPPED, FAILED, CLOSED -> false;
    };
  }

  /** Whether the instance holds nothing any more but its reason. */
  public boolean isFinal() {
    return this == SKIPPED || this == FAILED || this == CLOSED;
  }
}
