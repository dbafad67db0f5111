package org.jmca.runtime.io;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.Selected;
import org.jmca.runtime.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.io.IoModule;
import org.jmca.spi.io.Mode;
import org.jmca.spi.io.View;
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
  private final Fellows fellows;
  private final Selected<IoModule> selected;
  private final Scope scope;
  private final SharedState shared;
  private final Accesses accesses;
  private volatile Cursor cursor = new Cursor(new View(0, TypeMap.BYTE, false), 1);
  private volatile boolean atomic;
  private volatile @Nullable MpiError loss;

  /** Collective. The scope closes with the file. */
  OpenFile(
      String name,
      Set<Mode> mode,
      Fellows fellows,
      Selected<IoModule> selected,
      RankView rank,
      Messages messages,
      Scope scope) {
    this.name = name;
    this.mode = mode;
    this.fellows = fellows;
    this.selected = selected;
    this.scope = scope;
    this.shared = new SharedState(comm(), messages);
    Supplier<Lane> lane = () -> scope.own(new Lane(rank.progress(), messages));
    this.accesses = new Accesses(this, fellows, shared, lane.get(), lane.get());
    fellows.byFirst(
        Step.OPEN,
        () -> {
          scope.own(new Arbiter(rank, comm()));
          module().open(mode);
        });
    fellows.together(Step.OPEN, 0, this::join);
  }

  public String name() {
    return name;
  }

  public Communicator comm() {
    return fellows.comm();
  }

  public Accesses accesses() {
    return accesses;
  }

  public boolean isOpen() {
    return scope.isOpen();
  }

  public long size() {
    return module().size();
  }

  /** Collective. */
  public void resize(long bytes) {
    changeSize(Step.SET_SIZE, bytes, size -> module().resize(size));
  }

  /** Collective. */
  public void preallocate(long bytes) {
    changeSize(Step.PREALLOCATE, bytes, size -> module().preallocate(size));
  }

  public Map<String, String> hints() {
    return module().hints();
  }

  /** Collective. */
  public void hint(Supplier<Map<String, String>> hints) {
    meet(Step.SET_INFO, 0, () -> module().hint(hints.get()));
  }

  /** Collective. Returns the new view's displacement. */
  public long setView(Supplier<NewView> arguments) {
    accesses.drain();
    NewView asked = fellows.make(Step.SET_VIEW, 0, arguments);
    String representation = asked.representation.toLowerCase(Locale.ROOT);
    long common = representation.equals("external32") ? 1 : 0;
    Cursor next = fellows.make(Step.SET_VIEW, common, () -> cursorFor(asked, representation));
    fellows.byFirst(Step.SET_VIEW, () -> shared.seek(0));
    cursor = next;
    module().hint(asked.hints);
    return cursor.view.displacement();
  }

  public boolean isAtomic() {
    return atomic;
  }

  /** Collective. */
  public void setAtomic(boolean flag) {
    meet(Step.SET_ATOMICITY, flag ? 1 : 0, () -> {});
    atomic = flag;
  }

  /** Collective. */
  public void sync() {
    meet(Step.SYNC, 0, mode.contains(Mode.RDONLY) ? this::module : () -> module().sync());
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
    meet(Step.SEEK_SHARED, offset, this::requireRandomAccess);
    fellows.together(
        Step.SEEK_SHARED,
        0,
        () -> {
          Whence from = whence.get();
          if (fellows.isFirst()) {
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
      meet(Step.CLOSE, 0, () -> {});
    } catch (MpiError e) {
      if (e.errorClass() != ErrorClass.NOT_SAME) {
        scope.close();
      }
      throw e;
    }
    try (Scope _ = scope) {
      try {
        fellows.together(Step.CLOSE, 0, this::finish);
      } finally {
        if (mode.contains(Mode.DELETE_ON_CLOSE)) {
          fellows.byFirst(Step.CLOSE, () -> module().delete());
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
    if (!fellows.isFirst()) {
      module().open(Modes.existing(mode));
    }
    if (mode.contains(Mode.APPEND)) {
      cursor.position.set(size());
      if (fellows.isFirst()) {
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
      throw new MpiError(failure.errorClass(), failure.detail(), failure.getCause());
    }
  }

  private void meet(Step step, long common, Runnable work) {
    accesses.drain();
    fellows.together(step, common, work);
  }

  private void changeSize(Step step, long bytes, LongConsumer change) {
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
    fellows.byFirst(step, () -> change.accept(bytes));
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
