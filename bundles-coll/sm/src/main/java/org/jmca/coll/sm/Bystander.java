package org.jmca.coll.sm;

/**
 * The round of a member whose call goes by messages. It waits for nobody, and only shows its
 * signature, so that a member which expects it on the board gets an error and stays in step.
 */
final class Bystander extends Rounds {
  Bystander(Board board) {
    super(board);
  }

  @Override
  boolean writes() {
    return true;
  }

  @Override
  void write() {}

  @Override
  boolean mayRead() {
    return true;
  }

  @Override
  void read() {}
}
