package org.jmca.runtime.coll;

import java.util.Objects;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Neighbours;
import org.jmca.spi.Request;
import org.jmca.spi.coll.Blocks;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.op.Reduction;

/**
 * A call that a facade is describing. It fills in each operand that matters, sets the operation of
 * a reduction, ends with {@link #run}, {@link #start} or {@link #persist}, and keeps no reference.
 *
 * <p>A form with one buffer offers it to both operands: a bcast sends at the root and receives
 * elsewhere, and a gather in place receives at the root and sends elsewhere. A reduce-scatter sends
 * a block for each rank and receives one; in place, it receives into all the blocks.
 */
public final class CollCall {
  private final Collectives owner;
  private final Communicator comm;
  private final Call call;
  private final Operand send;
  private final Operand receive;
  final long threadId = Thread.currentThread().threadId();

  CollCall(Collectives owner, Communicator comm) {
    this.owner = owner;
    this.comm = comm;
    this.call = new Call(comm);
    this.send = new Operand("send", call.input());
    this.receive = new Operand("receive", call.output());
  }

  public Operand send() {
    return send;
  }

  public Operand receive() {
    return receive;
  }

  /** Sets the operation. A reduction needs one unless neither operand matters. */
  public void op(Reduction op) {
    call.setOp(op);
  }

  /** The blocking form. */
  public void run() {
    try {
      owner.run(seal(Call.Form.BLOCKING));
    } finally {
      call.clear();
    }
  }

  /** The non-blocking form. */
  public Request start() {
    return owner.start(seal(Call.Form.NON_BLOCKING));
  }

  /** The persistent form. The request is not started. */
  public PersistentCollective persist() {
    return owner.persist(seal(Call.Form.PERSISTENT));
  }

  void begin(Collective collective, int root, boolean inPlace) {
    if (!collective.isDefinedOn(comm)) {
      throw collective.isNeighbourly()
          ? new MpiError(
              ErrorClass.TOPOLOGY, collective + " needs a topology: " + comm + " has none")
          : new MpiError(ErrorClass.COMM, collective + " is not defined on an intercommunicator");
    }
    if (inPlace && (comm.isInter() || collective.isNeighbourly())) {
      String where = comm.isInter() ? " on an intercommunicator" : "";
      throw new MpiError(ErrorClass.ARG, collective + " cannot work in place" + where);
    }
    if (collective.hasRoot()) {
      checkRoot(root);
    }
    call.clear();
    call.set(collective, collective.hasRoot() ? root : 0, inPlace);
    expectBlocks();
  }

  private void checkRoot(int root) {
    int size = comm.remote().size();
    boolean local = root == Communicator.ROOT || root == Communicator.PROC_NULL;
    if ((root < 0 || root >= size) && !(local && comm.isInter())) {
      String group = comm.isInter() ? "the remote group" : "a communicator";
      throw new MpiError(ErrorClass.ROOT, "root " + root + " is outside " + group + " of " + size);
    }
  }

  private void expectBlocks() {
    int all = comm.remote().size();
    boolean inPlace = call.isInPlace();
    int own = inPlace ? 0 : 1;
    int atRoot = call.isRoot() ? 1 : 0;
    // Whether this rank has a block of its own in a rooted call.
    int member = call.root() < 0 ? 0 : call.isRoot() ? own : 1;
    switch (call.collective()) {
      case BARRIER -> expect(0, 0);
      case BCAST -> expect(atRoot, call.isRoot() ? 0 : member);
      case GATHER, GATHERV -> expect(member, atRoot * all);
      case SCATTER, SCATTERV -> expect(atRoot * all, member);
      case ALLGATHER, ALLGATHERV -> expect(own, all);
      case ALLTOALL, ALLTOALLV, ALLTOALLW -> expect(own * all, all);
      case REDUCE -> expect(member, atRoot);
      case ALLREDUCE, SCAN -> expect(own, 1);
      case EXSCAN -> expect(own, inPlace || comm.rank() > 0 ? 1 : 0);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
          expect(own * comm.size(), inPlace ? comm.size() : 1);
      case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV ->
          expect(Math.min(1, neighbours().outDegree()), neighbours().inDegree());
      case NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
          expect(neighbours().outDegree(), neighbours().inDegree());
    }
  }

  private Neighbours neighbours() {
    return Objects.requireNonNull(comm.neighbours());
  }

  private void expect(int sendBlocks, int receiveBlocks) {
    send.expect(sendBlocks);
    receive.expect(receiveBlocks);
  }

  private Call seal(Call.Form form) {
    Blocks input = call.input();
    Blocks output = call.output();
    if (input.size() != send.blocks() || output.size() != receive.blocks()) {
      throw new MpiError(ErrorClass.BUFFER, call + " lacks a buffer that this rank needs");
    }
    if (call.collective().reduces() && input.size() + output.size() > 0) {
      call.op().check((input.size() > 0 ? input : output).type(0));
    }
    if (call.isInPlace()) {
      aliasInPlace(input, output);
    }
    call.setForm(form);
    return call;
  }

  /** Describes the operand that the program left out, as the part of the other that it is. */
  private void aliasInPlace(Blocks input, Blocks output) {
    switch (call.collective()) {
      case BARRIER, BCAST -> {}
      case SCATTER, SCATTERV -> aliasBlock(input, comm.rank(), output);
      case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> aliasBlock(output, comm.rank(), input);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> {
        aliasAll(output, input);
        output.setUniform(
            input.base(), input.offset(0), 1, input.count(comm.rank()), input.type(0));
      }
      default -> aliasAll(output, input);
    }
  }

  private static void aliasBlock(Blocks of, int block, Blocks alias) {
    if (of.size() > 0) {
      alias.setUniform(of.base(), of.offset(block), 1, of.count(block), of.type(block));
    }
  }

  private static void aliasAll(Blocks of, Blocks alias) {
    if (of.size() > 0) {
      alias.setLike(of);
    }
  }
}
