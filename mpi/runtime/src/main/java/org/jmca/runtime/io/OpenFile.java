package org.jmca.runtime.io;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.Selected;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.io.IoModule;
import org.jmca.spi.io.Mode;
import org.jmca.spi.io.View;
import org.jmca.spi.pml.ActivePml;
import org.jspecify.annotations.Nullable;

/**
 * A file from its open to its close. A collective method checks its arguments within the call, and
 * so takes some as suppliers: a bad one on any member fails the call on all.
 */
public final class OpenFile {
  /** What a seek counts from. */
  public enum Whence {
    SET,
    CUR,
    END
  }

  /**
   * The arguments of setView.
   *
   * @param current whether the view starts at the shared pointer, and not at the displacement
   */
  public record NewView(
      long displacement,
      boolean current,
      TypeMap etype,
      TypeMap filetype,
      String representation,
      Map<String, String> hints) {}

  private final String name;
  private final Set<Mode> mode;
  private final FileMembers members;
  private final Selected<IoModule> selected;
  private final Scope scope;
  private final SharedStateClient shared;
  private final Accesses accesses;
  private volatile Cursor cursor = new Cursor(new View(0, TypeMap.BYTE, false), 1);
  private volatile boolean atomic;
  private volatile @Nullable MpiError loss;

  /** Collective. The scope closes with the file. */
  OpenFile(
      String name,
      Set<Mode> mode,
      FileMembers members,
      Selected<IoModule> selected,
      Progress progress,
      ActivePml pml,
      Messages messages,
      Scope scope) {
    this.name = name;
    this.mode = mode;
    this.members = members;
    this.selected = selected;
    this.scope = scope;
    this.shared = new SharedStateClient(comm(), messages, members.waits);
    Supplier<AccessQueue> queue = () -> scope.own(new AccessQueue(progress, messages));
    this.accesses = new Accesses(this, members, shared, queue.get(), queue.get());
    members.byFirst(
        CollectiveStep.OPEN,
        () -> {
          scope.own(new SharedStateServer(progress, pml, comm()));
          module().open(mode);
        });
    members.together(CollectiveStep.OPEN, 0, this::join);
  }

  public String name() {
    return name;
  }

  public Communicator comm() {
    return members.comm();
  }

  public Accesses accesses() {
    return accesses;
  }

  public boolean isOpen() {
    return scope.isOpen();
  }

  public long size() {
    members.requireAll();
    return module().size();
  }

  /** Collective. */
  public void resize(long bytes) {
    changeSize(CollectiveStep.SET_SIZE, bytes, size -> module().resize(size));
  }

  /** Collective. */
  public void preallocate(long bytes) {
    changeSize(CollectiveStep.PREALLOCATE, bytes, size -> module().preallocate(size));
  }

  public Map<String, String> hints() {
    return module().hints();
  }

  /** Collective. */
  public void hint(Supplier<Map<String, String>> hints) {
    meet(CollectiveStep.SET_INFO, 0, () -> module().hint(hints.get()));
  }

  /** Collective. Returns the new view's displacement. */
  public long setView(Supplier<NewView> arguments) {
    accesses.drain();
    NewView asked = members.make(CollectiveStep.SET_VIEW, 0, arguments);
    String representation = asked.representation.toLowerCase(Locale.ROOT);
    long common = representation.equals("external32") ? 1 : 0;
    Cursor next =
        members.make(CollectiveStep.SET_VIEW, common, () -> cursorFor(asked, representation));
    members.byFirst(CollectiveStep.SET_VIEW, () -> shared.seek(0));
    cursor = next;
    module().hint(asked.hints);
    return cursor.view.displacement();
  }

  public boolean isAtomic() {
    return atomic;
  }

  /** Collective. */
  public void setAtomic(boolean flag) {
    meet(CollectiveStep.SET_ATOMICITY, flag ? 1 : 0, () -> {});
    atomic = flag;
  }

  /** Collective. */
  public void sync() {
    meet(CollectiveStep.SYNC, 0, mode.contains(Mode.RDONLY) ? this::module : () -> module().sync());
  }

  /** This rank's own pointer, in etypes. */
  public long position() {
    requireRandomAccess();
    return cursor.etypes(cursor.position.get());
  }

  public void seek(long offset, Whence whence) {
    requireRandomAccess();
    cursor.position.set(cursor.target(offset, whence, cursor.position::get, this::size));
  }

  /** The shared pointer, in etypes. */
  public long sharedPosition() {
    accesses.drainIndependent();
    return cursor.etypes(shared.advance(0));
  }

  /** Collective. */
  public void seekShared(long offset, Supplier<Whence> whence) {
    meet(CollectiveStep.SEEK_SHARED, offset, this::requireRandomAccess);
    members.together(
        CollectiveStep.SEEK_SHARED,
        0,
        () -> {
          Whence from = whence.get();
          if (members.isFirst()) {
            shared.seek(cursor.target(offset, from, () -> shared.advance(0), this::size));
          }
        });
  }

  /** Where in the file an etype of the view begins. */
  public long byteOffset(long offset) {
    return cursor.fileOffset(cursor.positionOf(offset));
  }

  /**
   * Collective. It reports the failure of a non-blocking access that nobody has waited for. The
   * file stays open only if another member was in a different call.
   */
  public void close() {
    try {
      meet(CollectiveStep.CLOSE, 0, () -> {});
    } catch (MpiError e) {
      if (members.waits.hasLostMember() || e.errorClass().isFault()) {
        closeAlone();
        return;
      }
      if (e.errorClass() != ErrorClass.NOT_SAME) {
        scope.close();
      }
      throw e;
    }
    try (Scope _ = scope) {
      try {
        boolean _ = unlessMemberDies(() -> members.together(CollectiveStep.CLOSE, 0, this::finish));
      } finally {
        if (mode.contains(Mode.DELETE_ON_CLOSE)) {
          if (!unlessMemberDies(
              () -> members.byFirst(CollectiveStep.CLOSE, () -> module().delete()))) {
            deleteAsFirstSurvivor();
          }
        }
      }
    }
  }

  /** Each member's own work comes before the meeting, so a death spoils only the report of it. */
  private boolean unlessMemberDies(Runnable meeting) {
    try {
      meeting.run();
      return true;
    } catch (MpiError failure) {
      MpiError own = loss;
      if (!failure.errorClass().isFault() || own != null) {
        throw failure.errorClass().isFault() ? requireNonNull(own) : failure;
      }
      return false;
    }
  }

  private void deleteAsFirstSurvivor() {
    try {
      if (members.isFirstSurvivor()) {
        module().delete();
      }
    } catch (MpiError failure) {
      // Whoever was first before may have done it.
      if (failure.errorClass() != ErrorClass.NO_SUCH_FILE) {
        throw failure;
      }
    }
  }

  /**
   * Completes this member's own accesses and closes its side. It reports as {@link #close} does.
   */
  void closeAlone() {
    try (Scope _ = scope) {
      accesses.drain();
      if (selected.scope().isOpen()) {
        finish();
        if (mode.contains(Mode.DELETE_ON_CLOSE)) {
          deleteAsFirstSurvivor();
        }
      }
    }
  }

  /** After {@link #close}: why an access of this rank's did not take place, if one did not. */
  @Nullable MpiError loss() {
    return loss;
  }

  Cursor cursor() {
    return cursor;
  }

  IoModule module() {
    try {
      return selected.module();
    } catch (McaException stopped) {
      throw new MpiError(ErrorClass.IO, "cannot use " + name + ": " + stopped.getMessage());
    }
  }

  /** Throws unless the file can be read, or written, now. */
  void requireDirection(boolean writes) {
    members.requireAll();
    module();
    if (mode.contains(writes ? Mode.RDONLY : Mode.WRONLY)) {
      throw writes
          ? new MpiError(ErrorClass.READ_ONLY, name + " was opened with MODE_RDONLY")
          : new MpiError(ErrorClass.ACCESS, name + " was opened with MODE_WRONLY");
    }
  }

  void requireRandomAccess() {
    if (mode.contains(Mode.SEQUENTIAL)) {
      throw new MpiError(
          ErrorClass.UNSUPPORTED_OPERATION,
          name + " was opened with MODE_SEQUENTIAL, which allows only shared and ordered access");
    }
  }

  private void join() {
    if (!members.isFirst()) {
      module().open(Modes.existing(mode));
    }
    if (mode.contains(Mode.APPEND)) {
      cursor.position.set(size());
      if (members.isFirst()) {
        shared.seek(size());
      }
    }
  }

  private void finish() {
    loss = accesses.unseenFailure();
    IoModule module = module();
    try {
      module.finish();
    } catch (MpiError late) {
      loss = Objects.requireNonNullElse(loss, late);
    }
    MpiError failure = loss;
    if (failure != null) {
      throw failure.again();
    }
  }

  private void meet(CollectiveStep step, long common, Runnable work) {
    accesses.drain();
    members.together(step, common, work);
  }

  private void changeSize(CollectiveStep step, long bytes, LongConsumer change) {
    meet(
        step,
        bytes,
        () -> {
          requireDirection(true);
          requireRandomAccess();
          if (bytes < 0) {
            throw new MpiError(ErrorClass.ARG, "the size " + bytes + " is negative");
          }
        });
    members.byFirst(step, () -> change.accept(bytes));
  }

  private Cursor cursorFor(NewView asked, String representation) {
    if (!Set.of("native", "internal", "external32").contains(representation)) {
      throw new MpiError(
          ErrorClass.UNSUPPORTED_DATAREP,
          "'" + asked.representation + "' is none of native, internal and external32");
    }
    if (asked.current && !mode.contains(Mode.SEQUENTIAL)) {
      throw new MpiError(ErrorClass.ARG, "DISPLACEMENT_CURRENT needs MODE_SEQUENTIAL");
    }
    long displacement = asked.current ? cursor.fileOffset(shared.advance(0)) : asked.displacement;
    View view = new View(displacement, asked.filetype, representation.equals("external32"));
    return new Cursor(view, asked.etype.size());
  }
}
