package org.jmca.runtime.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.coll.Gathers;
import org.jmca.runtime.coll.Operand;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Team;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;

/** The communication that making a communicator takes. */
final class Exchanges {
  private Exchanges() {}

  /** The id that rank 0 draws. */
  static long agreeOnId(OpenCommunicator comm) {
    long[] id = {comm.registry().drawId()};
    broadcast(comm, id, 0);
    return id[0];
  }

  static void broadcast(OpenCommunicator comm, long[] values, int root) {
    broadcastCall(comm, values, values.length, TypeMap.LONG, root).run();
  }

  /** Returns the root's bytes, whose length the others do not know. */
  static byte[] broadcast(OpenCommunicator comm, byte[] bytes, int root) {
    long[] length = {bytes.length};
    broadcast(comm, length, root);
    byte[] heard = Arrays.copyOf(bytes, (int) length[0]);
    broadcastCall(comm, heard, heard.length, TypeMap.BYTE, root).run();
    return heard;
  }

  /** From rank 0. */
  static Request startBroadcast(OpenCommunicator comm, long[] values) {
    return broadcastCall(comm, values, values.length, TypeMap.LONG, 0).start();
  }

  /** In place. */
  static Request startMaximum(OpenCommunicator comm, long[] values) {
    CollCall call = comm.collectives().call(Collective.ALLREDUCE, 0, true);
    call.receive().set(values, 0, values.length, TypeMap.LONG);
    call.op(Predefined.MAX);
    return call.start();
  }

  static long[] allGather(OpenCommunicator comm, long... own) {
    return new Gathers(comm.collectives(), comm.view().size(), CollCall::run).longs(own);
  }

  /** Sends each rank its block, and returns the blocks for this one, joined in rank order. */
  static int[] allToAll(OpenCommunicator comm, int[][] blocks) {
    int[] sendCounts = Arrays.stream(blocks).mapToInt(block -> block.length).toArray();
    int[] counts = new int[blocks.length];
    CollCall call = comm.collectives().call(Collective.ALLTOALL, 0, false);
    call.send().set(sendCounts, 0, 1, TypeMap.INT);
    call.receive().set(counts, 0, 1, TypeMap.INT);
    call.run();

    int[] told = Arrays.stream(blocks).flatMapToInt(Arrays::stream).toArray();
    int[] heard = new int[Arrays.stream(counts).sum()];
    call = comm.collectives().call(Collective.ALLTOALLV, 0, false);
    call.send().setConsecutive(told, 0, sendCounts, TypeMap.INT);
    call.receive().setConsecutive(heard, 0, counts, TypeMap.INT);
    call.run();
    return heard;
  }

  /** Copies the first one's values to the others of some ranks, which alone call this. */
  static void shareAmong(OpenCommunicator comm, int[] ranks, int tag, long[] values) {
    Communicator side =
        Team.subset(comm.view(), "groups", IntStream.range(0, comm.view().size()).toArray());
    long bytes = (long) values.length * Long.BYTES;
    List<Transfer> transfers = new ArrayList<>();
    if (side.rank() != ranks[0]) {
      ReceiveRequest receive = new ReceiveRequest();
      receive.prepare(side, ranks[0], tag, values, 0, bytes, TypeMap.LONG);
      transfers.add(receive);
    }
    for (int i = 1; side.rank() == ranks[0] && i < ranks.length; i++) {
      SendRequest send = new SendRequest();
      send.prepare(side, ranks[i], tag, values, 0, bytes, TypeMap.LONG, SendRequest.Mode.STANDARD);
      transfers.add(send);
    }
    run(comm, transfers);
  }

  /** Trades bytes with one rank, where no receive of the program can see them. */
  static byte[] swap(OpenCommunicator bridge, int partner, int tag, byte[] bytes) {
    Communicator comm = bridge.view();
    Groups.checkRank(partner, comm.remote().size());
    checkTag(tag);
    Communicator side = Communicator.inter(~comm.id(), comm.localSide(), comm.remote());
    side.makePartOf(comm);
    return swap(bridge, side, partner, tag, bytes);
  }

  /** The same with the root of a group that no communicator reaches yet. */
  static byte[] swap(OpenCommunicator local, RemoteRoot partner, byte[] bytes) {
    Members self = Members.of(local.registry().view().self().index());
    Communicator alone = Communicator.intra(partner.bridge(), 0, self, null);
    Communicator side = Communicator.inter(~partner.bridge(), alone, Members.of(partner.peer()));
    return swap(local, side, 0, 0, bytes);
  }

  /** The root does the work, and all get its result. If it throws, so do they. */
  static byte[] fromRoot(OpenCommunicator comm, int root, Supplier<byte[]> work) {
    long[] errorClass = {-1};
    byte[] bytes = {};
    MpiError failure = null;
    try {
      bytes = comm.view().rank() == root ? work.get() : bytes;
    } catch (MpiError e) {
      failure = e;
      errorClass[0] = e.errorClass().ordinal();
      bytes = ("at rank " + root + ": " + e.detail()).getBytes(UTF_8);
    }
    broadcast(comm, errorClass, root);
    bytes = broadcast(comm, bytes, root);
    if (errorClass[0] >= 0) {
      throw failure != null
          ? failure
          : new MpiError(ErrorClass.values()[(int) errorClass[0]], new String(bytes, UTF_8));
    }
    return bytes;
  }

  private static byte[] swap(
      OpenCommunicator bridge, Communicator side, int partner, int tag, byte[] bytes) {
    side.rename("the bridge between two leaders");
    SendRequest send = new SendRequest();
    send.prepare(
        side, partner, tag, bytes, 0, bytes.length, TypeMap.BYTE, SendRequest.Mode.STANDARD);
    ReceiveRequest receive = new ReceiveRequest();
    receive.prepareAllocating(side, partner, tag);
    run(bridge, List.of(receive, send));
    return (byte[]) receive.base();
  }

  /** Starts them all, and waits for them all, whichever fail. */
  private static void run(OpenCommunicator comm, List<Transfer> transfers) {
    Progress progress = comm.registry().view().progress();
    progress.lock();
    try {
      for (Transfer transfer : transfers) {
        switch (transfer) {
          case ReceiveRequest receive -> comm.registry().pml().module().receive(receive);
          case SendRequest send -> comm.registry().pml().module().send(send);
        }
      }
      transfers.forEach(progress::await);
    } finally {
      progress.unlock();
    }
    transfers.forEach(Messages::checkOutcome);
  }

  static void await(OpenCommunicator comm, Request request) {
    Progress progress = comm.registry().view().progress();
    progress.lock();
    try {
      progress.await(request);
    } finally {
      progress.unlock();
    }
    MpiError error = request.error();
    if (error != null) {
      throw error;
    }
  }

  static void checkTag(int tag) {
    if (tag < 0) {
      throw new MpiError(ErrorClass.TAG, "the tag " + tag + " is negative");
    }
  }

  private static CollCall broadcastCall(
      OpenCommunicator comm, Object array, int count, TypeMap type, int root) {
    CollCall call = comm.collectives().call(Collective.BCAST, root, false);
    Operand operand = call.send().matters() ? call.send() : call.receive();
    operand.set(array, 0, count, type);
    return call;
  }
}
