package org.jmca.runtime.swap;

import org.jmca.runtime.control.Message;

/** For a framework whose objects keep their modules, as windows and files do, and for a write. */
final class PlainSwap implements Swap {
  private final Change change;

  PlainSwap(Change change) {
    this.change = change;
  }

  @Override
  public void lead(Rounds rounds) {
    rounds.run("write", Message.EMPTY);
  }

  @Override
  public Message step(String name, Message input) {
    change.write();
    return Message.EMPTY;
  }
}
