package org.jmca.spi.coll;

import org.jmca.spi.Communicator;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.op.Reduction;

/**
 * One rank's arguments to one collective. It is reused, so that warm calls allocate nothing, and
 * modules only read it. The root of a bcast has an input and the others have an output.
 */
public final class Call {
  /** How the program called. Every member uses the same form. */
  public enum Form {
    BLOCKING,
    NON_BLOCKING,
    /** Unlike the others, persistent requests may start in a different order on each member. */
    PERSISTENT
  }

  private final Communicator comm;
  private final Blocks input = new Blocks();
  private final Blocks output = new Blocks();
  private Collective collective = Collective.BARRIER;
  private Form form = Form.BLOCKING;
  private Reduction op = Predefined.NO_OP;
  private int root;
  private long number;
  private boolean inPlace;

  public Call(Communicator comm) {
    this.comm = comm;
  }

  /** Starts to describe another call. */
  public void set(Collective newCollective, int newRoot, boolean newInPlace) {
    collective = newCollective;
    root = newRoot;
    inPlace = newInPlace;
  }

  public void setOp(Reduction newOp) {
    op = newOp;
  }

  public void setForm(Form newForm) {
    form = newForm;
  }

  public void setNumber(long newNumber) {
    number = newNumber;
  }

  /** Lets go of the buffers and the operation. */
  public void clear() {
    input.clear();
    output.clear();
    op = Predefined.NO_OP;
  }

  public Communicator comm() {
    return comm;
  }

  public Collective collective() {
    return collective;
  }

  public Form form() {
    return form;
  }

  /**
   * Of a blocking call: how many collectives of the communicator came before it. Unlike a count
   * that a module keeps, it stays equal on all members after a call that they disagreed about.
   */
  public long number() {
    return number;
  }

  public int rank() {
    return comm.rank();
  }

  /** The size of the local group. */
  public int size() {
    return comm.size();
  }

  /** The rank so far after this one, or before it if negative, on a ring of the local group. */
  public int rankAfter(int distance) {
    int size = size();
    int rank = rank() + distance;
    return (rank >= 0 && rank < size) ? rank : Math.floorMod(rank, size);
  }

  /** The root as the program gave it, or 0 for a function that has none. */
  public int root() {
    return root;
  }

  public boolean isRoot() {
    return root == (comm.isInter() ? Communicator.ROOT : comm.rank());
  }

  /** Whether the program used a form with one buffer. Members may differ in this. */
  public boolean isInPlace() {
    return inPlace;
  }

  /**
   * Whether the blocks of an allGather or allToAll are not as long as their room. Only an algorithm
   * that sends each straight to its receiver leaves the rest of that room alone.
   */
  public boolean hasUnevenBlocks() {
    return (collective == Collective.ALLGATHER || collective == Collective.ALLTOALL)
        && input.bytes(0) != output.bytes(0);
  }

  /** The operation of a function that reduces. */
  public Reduction op() {
    return op;
  }

  public Blocks input() {
    return input;
  }

  public Blocks output() {
    return output;
  }

  @Override
  public String toString() {
    return collective + (collective.hasRoot() ? " with root " + root : "") + " on " + comm;
  }
}
