package org.jmca.runtime.io;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jmca.base.Components;
import org.jmca.base.Identity;
import org.jmca.base.Log;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.runtime.comm.Duplication;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.comm.Recovery;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.io.FileWaits.Departure;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.io.IoComponent;
import org.jmca.spi.io.IoContext;
import org.jmca.spi.io.IoModule;
import org.jmca.spi.io.Mode;
import org.jmca.spi.pml.ActivePml;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/** One rank's io framework, and the files that it has open. */
public final class OpenFiles {
  private static final int SELECTIONS = 20;
  private static final long SELECTION_PAUSE_NANOS = 50_000_000;

  private static final Topic<Departure, Nothing> DEPARTURE =
      new Topic<>("file.departure", Departure.class, Nothing.class);
  private static final Duration TELLING = Duration.ofSeconds(10);

  private final ProgressEngine progress;
  private final ControlChannel control;
  private final ActivePml pml;
  private final Messages messages;
  private final Scope scope;
  private final Components<IoComponent> components;

  // By the id of the file's communicator: an order that all ranks agree on.
  private final NavigableMap<Long, OpenFile> open = new ConcurrentSkipListMap<>();

  // Also of those that are being opened, which another member may be through with.
  private final Map<Long, FileWaits> waitsById = new ConcurrentHashMap<>();

  // A container closes sessions too, and then no program hears of the error.
  private volatile @Nullable MpiError lossOfLeft;

  /** Opens the framework into the scope. */
  public OpenFiles(
      Mca mca,
      ProgressEngine progress,
      ActivePml pml,
      Messages messages,
      ControlChannel control,
      Scope scope) {
    this.control = control;
    this.progress = progress;
    this.pml = pml;
    this.messages = messages;
    this.components = scope.own(mca.open(IoComponent.FRAMEWORK));
    this.scope = scope.child("the rank's files");
    control.serve(DEPARTURE, this::memberLeft);
    control.serveGuests(DEPARTURE, this::memberLeft);
  }

  /** Collective. It fails on every member if it fails on one. */
  public OpenFile open(
      OpenCommunicator parent, String name, int amode, Supplier<Map<String, String>> hints) {
    if (parent.view().isInter()) {
      throw new MpiError(ErrorClass.COMM, "a file cannot be opened on an intercommunicator");
    }
    OpenCommunicator comm = new Duplication(parent).result();
    comm.view().rename("the file " + name);
    comm.makeIndivisible();
    Scope owner = scope.child("the file " + name);
    try {
      owner.onClose(comm::free);
      // Once one member has passed this, all have the duplicate, and none needs the parent.
      parent.meet();
      FileMembers members = new FileMembers(comm, messages, new FileWaits(progress, name));
      waitsById.put(comm.view().id(), members.waits);
      owner.onClose(() -> waitsById.remove(comm.view().id()));
      Set<Mode> mode = members.make(CollectiveStep.OPEN, amode, () -> Modes.parse(amode));
      Selected<IoModule> selected = selectTogether(name, members, owner);
      members.together(CollectiveStep.OPEN, 0, () -> selected.module().hint(hints.get()));
      OpenFile file = new OpenFile(name, mode, members, selected, progress, pml, messages, owner);
      open.put(comm.view().id(), file);
      owner.onClose(() -> open.remove(comm.view().id()));
      return file;
    } catch (RuntimeException failure) {
      try (Scope _ = owner) {
        if (failure instanceof MpiError error && error.errorClass() == ErrorClass.REVOKED) {
          Recovery.revoke(comm);
        }
        throw failure;
      }
    }
  }

  /**
   * Closes this rank's side of a file alone, for an owner that is gone. The other members'
   * collective and shared accesses fail from then on.
   *
   * @throws MpiError if an access has failed and the program has not heard of it
   */
  public void leave(OpenFile file) {
    Communicator comm = file.comm();
    FileWaits waits = waitsById.get(comm.id());
    if (waits == null) {
      return;
    }
    Departure departure = new Departure(comm.id(), comm.rank(), waits.leave());
    List<Integer> others =
        comm.local().stream()
            .filter(peer -> peer != comm.local().peer(comm.rank()))
            .boxed()
            .toList();
    try {
      file.closeAlone();
    } finally {
      lossOfLeft = lossOfLeft == null ? file.loss() : lossOfLeft;
      if (!others.isEmpty() && progress.failure() == null) {
        var _ =
            Uninterruptible.call(
                "jmca-io", () -> control.ask(others, DEPARTURE, _ -> departure, TELLING));
      }
    }
  }

  /** Those that have not been closed. */
  public List<OpenFile> live() {
    return List.copyOf(open.values());
  }

  /** Whether the communicator is an open file's own. */
  public boolean uses(Communicator comm) {
    return open.containsKey(comm.id());
  }

  /** Removes a file. {@code self} is this rank alone. */
  public void delete(OpenCommunicator self, String name, Map<String, String> hints) {
    try (Selection<IoModule> selection =
        select(name, new FileMembers(self, messages, new FileWaits(progress, name)))) {
      selection.module().hint(hints);
      selection.module().delete();
    }
  }

  /**
   * For Finalize: completes the accesses of the files that are still open, and closes them.
   *
   * @return the first failure of this rank's accesses that the program has not heard of
   */
  public @Nullable MpiError closeForgotten(Log log) {
    MpiError loss = lossOfLeft;
    for (OpenFile file : open.values()) {
      log.warn("the file " + file.name() + " was still open at Finalize, which closes it");
      // Until then, each collective call of a member that still uses it meets this close and fails.
      while (file.isOpen()) {
        try {
          file.close();
        } catch (MpiError failure) {
          log.warn("closing " + file.name() + ": " + failure.getMessage());
        }
      }
      loss = loss == null ? file.loss() : loss;
    }
    return loss;
  }

  /**
   * A swap reaches the members at different times, so they try again if they choose differently.
   */
  private Selected<IoModule> selectTogether(String name, FileMembers members, Scope owner) {
    for (int attempt = 1; ; attempt++) {
      Selection<IoModule> selection =
          members.make(CollectiveStep.SELECT, 0, () -> owner.own(select(name, members)));
      Identity winner = selection.modules().getLast().instance().identity();
      try {
        members.together(
            CollectiveStep.SELECT, Objects.hash(winner.name(), winner.wireVersion()), () -> {});
        return selection.modules().getFirst();
      } catch (MpiError different) {
        if (attempt == SELECTIONS) {
          throw different;
        }
        selection.close();
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(SELECTION_PAUSE_NANOS);
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  private Nothing memberLeft(Departure departure) {
    FileWaits waits = waitsById.get(departure.file());
    if (waits != null) {
      waits.memberLeft(departure);
    }
    return Nothing.NOTHING;
  }

  private Selection<IoModule> select(String name, FileMembers members) {
    try {
      return components.selectOne(
          "the file " + name, (io, base) -> io.query(new IoContext(base, name, members)));
    } catch (McaException failure) {
      throw new MpiError(ErrorClass.IO, String.valueOf(failure.getMessage()), failure);
    }
  }
}
