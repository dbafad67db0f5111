package org.jmca.spi.coll;

import java.util.Arrays;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;

/** The steps of one call on one rank, as a module appends them. */
public final class Schedule {
  /** The scratch memory that any call may use beyond twice its buffers. */
  public static final long SPARE_BYTES = 1 << 20;

  /** A step of a module's own. The steps after it wait for it. */
  @FunctionalInterface
  public interface Task {
    /**
     * Under the lock: does what can be done without waiting, and says whether the task is finished.
     * Whoever enables it to go on must wake this rank. If it throws, the call is abandoned.
     */
    boolean poll();

    /** After {@link #poll} has said yes: whether that was only one stage, and more are to come. */
    default boolean repeats() {
      return false;
    }

    /** A rank of the communicator that it waits for, or -1 if it cannot tell. */
    default int awaitedRank() {
      return -1;
    }

    /**
     * Whether it tells other ranks of the {@link Outcome}, and so must run in an abandoned call
     * too. It then touches no data, and waits for no rank to take part.
     */
    default boolean passesOnFailure() {
      return false;
    }
  }

  private final Scratch scratch = new Scratch();
  final Outcome outcome = new Outcome();
  private long ownSignature;
  Step[] steps = {};
  int length;
  private Data[] views = {};
  private int viewCount;

  @SuppressWarnings("NullAway.Init") // set before any module sees the schedule
  Call call;

  Schedule() {}

  /** How the call stands, for a task that moves data by itself. */
  public Outcome outcome() {
    return outcome;
  }

  /**
   * Plans an exchange of a module's own, which members make alike even if they disagree about the
   * call. Its messages are never taken for the call's, or for those of another purpose.
   */
  public void aside(String purpose, Runnable planning) {
    long before = ownSignature;
    ownSignature = CallSignature.ofModule(purpose);
    try {
      planning.run();
    } finally {
      ownSignature = before;
    }
  }

  /** The only block of the call's input, or its first. */
  public Data input() {
    return input(0);
  }

  public Data input(int block) {
    return block(call.input(), block);
  }

  /** The whole input, whose blocks follow one another. */
  public Data allInput() {
    return whole(call.input());
  }

  /** The only block of the call's output, or its first. */
  public Data output() {
    return output(0);
  }

  public Data output(int block) {
    return block(call.output(), block);
  }

  /** The whole output, whose blocks follow one another. */
  public Data allOutput() {
    return whole(call.output());
  }

  /** The buffer of a bcast. */
  public Data buffer() {
    return call.isRoot() ? input() : output();
  }

  /** No elements, for a message that is only a signal. */
  public Data nothing() {
    return data(Blocks.NOTHING, 0, 0, TypeMap.BYTE);
  }

  /** Any memory that stays valid until the schedule has run. */
  public Data data(Object base, long offset, long count, TypeMap type) {
    if (viewCount == views.length) {
      views = Arrays.copyOf(views, 2 * viewCount + 8);
      for (int i = viewCount; i < views.length; i++) {
        views[i] = new Data(this);
      }
    }
    Data data = views[viewCount++];
    data.base = base;
    data.offset = offset;
    data.count = count;
    data.type = type;
    return data;
  }

  /** Uninitialised memory for so many elements. */
  public Data scratch(long count, TypeMap type) {
    Object memory = Blocks.NOTHING;
    try {
      memory = scratch.take(type.span(count), type);
    } catch (MpiError noRoom) {
      // No step will run, but the whole plan tells which ranks must hear of that.
      outcome.abandon(noRoom, false);
    }
    return data(memory, -type.spanStart(count), count, type);
  }

  /** Uninitialised memory with the count and type of other data. */
  public Data scratchLike(Data model) {
    return scratch(model.count, model.type);
  }

  /**
   * The data as bytes, which every rank can cut at the same places whatever its type. That is the
   * memory itself if it is contiguous, and otherwise scratch: {@link #copy} to or from it, which
   * costs nothing in the first case.
   */
  public Data asBytes(Data data) {
    return data.type.isContiguous()
        ? data(data.base, data.offset, data.bytes(), TypeMap.BYTE)
        : scratch(data.bytes(), TypeMap.BYTE);
  }

  /** Starts a send to a rank of the remote group. Nothing happens for {@code PROC_NULL}. */
  public void send(int peer, Data data) {
    if (peer != Communicator.PROC_NULL) {
      transfer(Step.SEND, peer, data);
    }
  }

  /** Starts a receive from a rank of the remote group. Nothing happens for {@code PROC_NULL}. */
  public void receive(int peer, Data data) {
    if (peer != Communicator.PROC_NULL) {
      transfer(Step.RECEIVE, peer, data);
    }
  }

  /** Waits for every send and receive started so far. The end of a schedule does so too. */
  public void await() {
    if (length > 0 && steps[length - 1].kind != Step.AWAIT) {
      add(Step.AWAIT);
    }
  }

  /** A send, then {@link #await}. */
  public void sendAndAwait(int peer, Data data) {
    send(peer, data);
    await();
  }

  /** A receive, then {@link #await}. */
  public void receiveAndAwait(int peer, Data data) {
    receive(peer, data);
    await();
  }

  /** A send and a receive, then {@link #await}. */
  public void exchange(int destination, Data out, int source, Data in) {
    send(destination, out);
    receiveAndAwait(source, in);
  }

  /** Copies as a message would, unless both are the same memory. It waits for no transfer. */
  public void copy(Data from, Data to) {
    boolean same =
        from.base == to.base
            && from.offset == to.offset
            && (from.type == to.type || (from.type.isContiguous() && to.type.isContiguous()));
    if (!same || from.bytes() > to.bytes()) {
      local(Step.COPY, from, to);
    }
  }

  /** Sets {@code inOut = in op inOut} with the call's operation. It waits for no transfer. */
  public void reduce(Data in, Data inOut) {
    if (inOut.count > 0) {
      local(Step.REDUCE, in, inOut);
    }
  }

  /** Polls a task until it is finished. It waits for no transfer. */
  public void run(Task task) {
    Step step = add(Step.TASK);
    step.task = task;
    step.comm = call.comm();
  }

  void include(Planner planner, Call inner) {
    Call outer = call;
    inner.setOp(outer.op());
    inner.setForm(outer.form());
    await();
    call = inner;
    int arrays = scratch.inUse();
    long bytes = scratch.taken();
    try {
      planner.plan(inner, this);
    } finally {
      call = outer;
      scratch.releaseTo(arrays, bytes);
    }
    await();
  }

  /** Leaves of the steps from one on only the tasks that an abandoned call still needs, if any. */
  void dropSteps(int first) {
    for (int i = first; i < length; i++) {
      Task task = steps[i].task;
      if (task == null || !task.passesOnFailure() || outcome.isInterrupted()) {
        steps[i].kind = Step.AWAIT;
        steps[i].task = null;
      }
    }
  }

  long scratchBytes() {
    return scratch.peak();
  }

  /** Empties it. It then refers to no memory of the user's and no object of a module's. */
  void clear() {
    for (int i = 0; i < length; i++) {
      steps[i].task = null;
    }
    for (int i = 0; i < viewCount; i++) {
      views[i].base = Blocks.NOTHING;
    }
    length = 0;
    viewCount = 0;
    scratch.release();
  }

  private Data block(Blocks blocks, int block) {
    return data(blocks.base(), blocks.offset(block), blocks.count(block), blocks.type(block));
  }

  private Data whole(Blocks blocks) {
    return data(blocks.base(), blocks.offset(0), blocks.countBefore(blocks.size()), blocks.type(0));
  }

  private void transfer(int kind, int peer, Data data) {
    Step step = add(kind);
    step.comm = call.comm();
    step.peer = peer;
    step.signature = ownSignature;
    step.from = data;
  }

  private void local(int kind, Data from, Data to) {
    Step step = add(kind);
    step.comm = call.comm();
    step.from = from;
    step.to = to;
  }

  private Step add(int kind) {
    if (length == steps.length) {
      steps = Arrays.copyOf(steps, 2 * length + 8);
      for (int i = length; i < steps.length; i++) {
        steps[i] = new Step();
      }
    }
    Step step = steps[length++];
    step.kind = kind;
    return step;
  }
}
