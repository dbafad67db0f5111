package org.jmca.coll.check;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jmca.spi.Communicator;
import org.jmca.spi.Neighbours;
import org.jmca.spi.coll.Blocks;
import org.jmca.spi.coll.Call;
import org.jmca.spi.datatype.Contents;

/** What one member gives to and gets from each partner, in the order that both sides use. */
record Flows(List<Flow> outgoing, List<Flow> incoming) {
  record Flow(int partner, Contents contents) {}

  /** If not, every block of every member must have the same contents. */
  static boolean differByPair(Call call) {
    return switch (call.collective()) {
      case BARRIER -> false;
      case GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV, ALLTOALLW -> true;
      default -> call.comm().isInter() || call.collective().isNeighbourly();
    };
  }

  static Flows of(Call call) {
    Flows flows = new Flows(new ArrayList<>(), new ArrayList<>());
    int all = call.comm().remote().size();
    switch (call.collective()) {
      case GATHER, GATHERV, REDUCE -> {
        add(flows.outgoing, call.root(), call.input(), 0);
        addAll(flows.incoming, call.isRoot() ? all : 0, call.output());
      }
      case BCAST, SCATTER, SCATTERV -> {
        addAll(flows.outgoing, call.isRoot() ? all : 0, call.input());
        add(flows.incoming, call.root(), call.output(), 0);
      }
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> {
        // The groups may cut the vector differently.
        Contents vector = CallDescription.whole(call.input());
        for (int member = 0; member < all; member++) {
          flows.outgoing.add(new Flow(member, vector));
          flows.incoming.add(new Flow(member, vector));
        }
      }
      default -> {
        if (call.collective().isNeighbourly()) {
          flows.addNeighbours(call, requireNonNull(call.comm().neighbours()));
        } else {
          addAll(flows.outgoing, all, call.input());
          addAll(flows.incoming, all, call.output());
        }
      }
    }
    return flows;
  }

  private void addNeighbours(Call call, Neighbours neighbours) {
    for (int i = 0; i < neighbours.outDegree(); i++) {
      add(outgoing, neighbours.destination(i), call.input(), i);
    }
    for (int i = 0; i < neighbours.inDegree(); i++) {
      int block = neighbours.isCartesian() ? i ^ 1 : i;
      add(incoming, neighbours.source(block), call.output(), block);
    }
  }

  private static void addAll(List<Flow> flows, int members, Blocks blocks) {
    for (int member = 0; member < members; member++) {
      add(flows, member, blocks, member);
    }
  }

  /** A buffer of one block serves every partner. */
  private static void add(List<Flow> flows, int partner, Blocks blocks, int block) {
    if (partner != Communicator.PROC_NULL && partner != Communicator.ROOT) {
      Contents contents = CallDescription.block(blocks, blocks.size() == 1 ? 0 : block);
      flows.add(new Flow(partner, requireNonNull(contents)));
    }
  }
}
