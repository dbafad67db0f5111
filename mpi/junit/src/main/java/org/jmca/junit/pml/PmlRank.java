package org.jmca.junit.pml;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jmca.base.Components;
import org.jmca.base.Mca;
import org.jmca.base.Selection;
import org.jmca.junit.kit.FabricRank;
import org.jmca.spi.Communicator;
import org.jmca.spi.Members;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.PmlState;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jspecify.annotations.Nullable;

/** One rank: the real pml framework, over simulated routes. */
final class PmlRank {
  static final long WORLD = 1;

  private final FabricRank rank;
  private final Components<PmlComponent> pmls;
  private final Map<Long, Communicator> communicators = new HashMap<>();
  private Selection<PmlModule> selection;

  PmlRank(FabricRank rank, Mca mca, int components) {
    this.rank = rank;
    pmls = mca.open(PmlComponent.FRAMEWORK);
    selection = select();
    assertEquals(
        components,
        selection.modules().size(),
        () -> "not every component is in use:" + selection.explain());
    rank.deliverTo(
        (from, tag, data, offset, length) -> {
          assertTrue(
              tag <= PmlModule.WRAPPER_TAG, () -> "it has sent a fragment with the tag " + tag);
          selection.module().onFragment(from, tag, data, offset, length);
        });
  }

  Communicator comm(long id) {
    return communicators.computeIfAbsent(
        id,
        _ ->
            Communicator.intra(
                id, rank.view().self().index(), Members.range(0, PmlJob.SIZE), null));
  }

  <T extends @Nullable Object> T call(Function<PmlModule, T> call) {
    return rank.locked(() -> call.apply(selection.module()));
  }

  void run(Consumer<PmlModule> call) {
    rank.runLocked(() -> call.accept(selection.module()));
  }

  SendRequest send(int to, int tag, byte[] bytes) {
    return send(WORLD, to, tag, bytes, SendRequest.Mode.STANDARD);
  }

  SendRequest send(long comm, int to, int tag, byte[] bytes, SendRequest.Mode mode) {
    SendRequest request = new SendRequest();
    request.prepare(comm(comm), to, tag, bytes, 0, bytes.length, TypeMap.BYTE, mode);
    request.sign(bytes.length % 2 == 0 ? 0 : Arrays.hashCode(bytes) * 0x1_0000_0001L);
    run(pml -> pml.send(request));
    return request;
  }

  ReceiveRequest receive(int from, int tag, int room) {
    return receive(WORLD, from, tag, room);
  }

  ReceiveRequest receive(long comm, int from, int tag, int room) {
    ReceiveRequest request = prepare(comm, from, tag, room);
    run(pml -> pml.receive(request));
    return request;
  }

  ReceiveRequest prepare(long comm, int from, int tag, int room) {
    ReceiveRequest request = new ReceiveRequest();
    request.prepare(comm(comm), from, tag, new byte[room], 0, room, TypeMap.BYTE);
    return request;
  }

  void swap() {
    select().close(); // A swap that is called off makes a module that is never used.
    Selection<PmlModule> old = selection;
    selection = select();
    rank.runLocked(
        () -> {
          PmlState state = old.module().handOver();
          assertFalse(rank.hasSources(), "it is still polled after handOver");
          selection.module().takeOver(state);
        });
    old.close();
  }

  void finish() {
    assertEquals(
        new Pending(List.of(), List.of(), List.of(), List.of(), Set.of()),
        call(PmlModule::pending),
        "what is pending when all has completed");
    assertFalse(rank.hasSources(), "it is still polled with nothing to send");
    selection.close();
  }

  private Selection<PmlModule> select() {
    return pmls.selectOne(
        "the contract", (pml, base) -> pml.query(new PmlContext(base, rank.view(), rank)));
  }
}
