package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jmca.runtime.osc.Window;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.UserBuffers;
import org.jmca.spi.osc.Flavor;
import org.jspecify.annotations.Nullable;

/**
 * Memory of a group's members that each can access without the others' taking part.
 *
 * <p>Making a window is collective, and its errors go to the communicator's handler. An access must
 * lie in an epoch, which a fence, a start or a lock begins; its buffers belong to the library until
 * the epoch ends or a flush returns. A target's displacement counts in that target's units. An
 * access outside the target's part is {@code ERR_RMA_RANGE}, one outside an epoch is {@code
 * ERR_RMA_SYNC}, and neither touches anything. The memory of a confined arena is refused.
 */
public final class Win extends WinEpochs implements Freeable {
  /** The handle of no window. */
  public static final int WIN_NULL = 0;

  /** For the allocating constructor: only its owner loads from and stores to a part. */
  public static final int FLAVOR_PRIVATE = 0;

  /** For the allocating constructor: every member can, through {@link #sharedQuery}. */
  public static final int FLAVOR_SHARED = 1;

  private static final Keyvals<Win> KEYVALS = new Keyvals<>("window");

  private final Attributes<Win> attributes = new Attributes<>(KEYVALS);
  private final Map<String, String> hints = Collections.synchronizedMap(new LinkedHashMap<>());

  /**
   * Exposes the start of a buffer.
   *
   * @param size in the buffer's elements
   * @param dispUnit in the buffer's elements
   */
  public Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    this(Flavor.CREATED, base, size * width(base), dispUnit * width(base), info, comm);
  }

  /**
   * Allocates zeroed memory, which {@link #getMemory} and {@link #getBuffer} give.
   *
   * @param base stays untouched; the size and the unit count in its elements
   * @param flavor {@link #FLAVOR_PRIVATE} or {@link #FLAVOR_SHARED}
   */
  public Win(int size, int dispUnit, Info info, Comm comm, @Nullable Buffer base, int flavor)
      throws MPIException {
    this(allocating(flavor, comm), null, size * width(base), dispUnit * width(base), info, comm);
  }

  /** Makes a dynamic window, whose displacements are the addresses that {@link #attach} gives. */
  public Win(Info info, Comm comm) throws MPIException {
    this(Flavor.DYNAMIC, null, 0, 1, info, comm);
  }

  private Win(Flavor flavor, @Nullable Object memory, long bytes, long unit, Info info, Comm comm)
      throws MPIException {
    Map<String, String> given = comm.call(_ -> info.hints());
    Window window =
        comm.call(
            parent -> {
              Object base = flavor == Flavor.CREATED ? exposable(memory, bytes) : null;
              long offset = base == null ? 0 : Buffers.offset(memory, base);
              return comm.session
                  .rank()
                  .windows()
                  .create(parent, flavor, base, offset, bytes, unit, ElementKind.of(memory));
            });
    super(comm.session, window);
    session.add(window);
    session.made(this, "a window");
    hint(window, given);
  }

  /** Exposes all of an array, a buffer or a segment, with a displacement unit in bytes. */
  public static Win create(@Nullable Object memory, int dispUnit, Info info, Comm comm)
      throws MPIException {
    return new Win(Flavor.CREATED, memory, byteSize(memory), dispUnit, info, comm);
  }

  /** Allocates zeroed memory, with a size and a displacement unit in bytes. */
  public static Win allocate(long size, int dispUnit, Info info, Comm comm) throws MPIException {
    return new Win(Flavor.ALLOCATED, null, size, dispUnit, info, comm);
  }

  /**
   * As {@link #allocate}, with the parts one after another in memory that all members share.
   *
   * @throws MPIException {@code ERR_RMA_SHARED} unless they are on one host
   */
  public static Win allocateShared(long size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    return new Win(Flavor.SHARED, null, size, dispUnit, info, comm);
  }

  /** This rank's part of an allocated or shared window. Once that is freed, using it throws. */
  public MemorySegment getMemory() throws MPIException {
    return call(Window::memory);
  }

  /** As {@link #getMemory}, as a buffer in the machine's byte order, for a part below 2 GiB. */
  public ByteBuffer getBuffer() throws MPIException {
    return getMemory().asByteBuffer().order(ByteOrder.nativeOrder());
  }

  /** A member's part of a shared window; for {@code MPI.PROC_NULL}, the first with any bytes. */
  public MemorySegment sharedQuery(int rank) throws MPIException {
    return call(window -> window.sharedMemory(rank));
  }

  /** The bytes in a member's unit of displacement. */
  public long getDispUnit(int rank) throws MPIException {
    return call(window -> window.unit(rank));
  }

  /**
   * Adds the start of a buffer to a dynamic window. {@link #getAddress} gives its address.
   *
   * @param size in the buffer's elements
   * @throws MPIException {@code ERR_RMA_ATTACH} if it overlaps attached memory
   */
  public void attach(Buffer base, int size) throws MPIException {
    attachStart(base, size * width(base));
  }

  /** Adds all of an array, a buffer or a segment to a dynamic window, and returns its address. */
  public long attach(Object memory) throws MPIException {
    return attachStart(memory, byteSize(memory));
  }

  /** The displacement at which others reach the start of attached memory, or of a slice of it. */
  public long getAddress(Object memory) throws MPIException {
    return call(window -> window.addressOf(Buffers.base(memory), Buffers.offset(memory)));
  }

  /**
   * Takes attached memory out of a dynamic window.
   *
   * @throws MPIException {@code ERR_RMA_ATTACH}, listing what is attached, if this is not
   */
  public void detach(Buffer base) throws MPIException {
    detach((Object) base);
  }

  /** The same for any kind of buffer. */
  public void detach(Object memory) throws MPIException {
    run(window -> window.detach(Buffers.base(memory), Buffers.offset(memory)));
  }

  /** Its members. */
  public Group getGroup() throws MPIException {
    return new Group(session, open().comm().local());
  }

  /** The name that error messages show; empty if it has none. */
  public String getName() throws MPIException {
    return open().name();
  }

  /** Names it, on this rank. A name is cut to fewer than {@code MPI.MAX_OBJECT_NAME} characters. */
  public void setName(String name) throws MPIException {
    open().rename(name.substring(0, Math.min(name.length(), MPI.MAX_OBJECT_NAME - 1)));
  }

  /**
   * A copy of its hints, and under the key {@code osc} the name of the component that serves it.
   */
  public Info getInfo() throws MPIException {
    Map<String, String> all = new LinkedHashMap<>();
    hints.forEach(all::put);
    all.put("osc", open().component());
    return Info.of(all);
  }

  /** Adds or changes hints. Only {@code no_locks} has an effect: it makes locking an error. */
  public void setInfo(Info info) throws MPIException {
    run(window -> hint(window, info.hints()));
  }

  /** A handler for windows that runs a lambda. */
  public static Errhandler createErrhandler(Errhandler.Callback<? super Win> callback) {
    return Errhandler.of(Win.class, Objects.requireNonNull(callback));
  }

  /** A new attribute key. Its values must be serializable, and are copied when set and read. */
  public static int createKeyval() throws MPIException {
    return Local.get(KEYVALS::create);
  }

  /**
   * A new attribute key whose values are kept by reference.
   *
   * @param deleter runs when one is replaced or deleted, or its window is freed
   */
  public static int createKeyval(AttributeDeleter<Win> deleter) throws MPIException {
    return Local.get(() -> KEYVALS.create((_, _, value) -> value, deleter));
  }

  /** Frees a key. Attributes that are set under it stay until they are deleted. */
  public static void freeKeyval(int keyval) throws MPIException {
    Local.run(() -> KEYVALS.free(keyval));
  }

  /** Sets an attribute. A predefined, freed or foreign key is {@code ERR_KEYVAL}. */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    run(_ -> attributes.set(this, keyval, value));
  }

  /**
   * An attribute, or null. {@code MPI.WIN_BASE} is a {@code Long}. {@code MPI.WIN_SIZE} and {@code
   * MPI.WIN_DISP_UNIT} count bytes, as an {@code Integer} where they fit one and else a {@code
   * Long}.
   */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return this.<@Nullable Object>call(
        window ->
            switch (keyval) {
              case MPI.WIN_BASE -> window.baseAddress();
              case MPI.WIN_SIZE -> narrowed(window.bytes(window.comm().rank()));
              case MPI.WIN_DISP_UNIT -> narrowed(window.unit(window.comm().rank()));
              default -> attributes.get(keyval);
            });
  }

  /** Deletes an attribute, if it is set. */
  public void deleteAttr(int keyval) throws MPIException {
    run(_ -> attributes.delete(this, keyval));
  }

  /**
   * Collective: returns when no member can access this rank's part any more.
   *
   * @throws MPIException {@code ERR_RMA_SYNC}, with nothing freed, in a lock's, a start's or a
   *     post's epoch
   */
  @Override
  public void free() throws MPIException {
    run(
        window -> {
          window.requireFreeable();
          attributes.clear(this);
          if (unbind()) {
            session.remove(window);
            session.freed(this);
            window.free();
          }
        });
  }

  /** As {@link #free}, but does nothing the second time. */
  @Override
  public void close() throws MPIException {
    if (!isNull()) {
      free();
    }
  }

  private void hint(Window window, Map<String, String> given) {
    hints.putAll(given);
    String noLocks = given.get("no_locks");
    if (noLocks != null) {
      window.passive().forbidLocks(noLocks.strip().matches("(?i)true|yes|0*[1-9][0-9]*"));
    }
  }

  private long attachStart(Object memory, long bytes) throws MPIException {
    return call(
        window -> {
          exposable(memory, bytes);
          // Its own base, also if it is empty, so that detach finds it.
          return window.attach(
              Buffers.base(memory), Buffers.offset(memory), bytes, ElementKind.of(memory));
        });
  }

  private static Object narrowed(long number) {
    return number == (int) number ? (Object) (int) number : (Object) number;
  }

  private static long width(@Nullable Object memory) {
    return memory == null ? 1 : UserBuffers.elementSize(memory);
  }

  private static long byteSize(@Nullable Object memory) {
    if (memory == null) {
      return 0;
    }
    if (memory instanceof MemorySegment segment) {
      return segment.byteSize();
    }
    return width(memory)
        * (memory instanceof Buffer nio ? nio.capacity() : Array.getLength(memory));
  }

  private static Flavor allocating(int flavor, Comm comm) throws MPIException {
    comm.open();
    if (flavor != FLAVOR_PRIVATE && flavor != FLAVOR_SHARED) {
      throw comm.fail(
          new MpiError(
              ErrorClass.RMA_FLAVOR, flavor + " is neither FLAVOR_PRIVATE nor FLAVOR_SHARED"));
    }
    return flavor == FLAVOR_SHARED ? Flavor.SHARED : Flavor.ALLOCATED;
  }

  private static Object exposable(@Nullable Object memory, long bytes) {
    if (bytes < 0) {
      throw new MpiError(ErrorClass.SIZE, "the size is negative: " + bytes + " bytes");
    }
    if (memory instanceof Object[]) {
      throw new IllegalArgumentException(
          "a window's memory is in one piece, which a "
              + memory.getClass().getTypeName()
              + " is not");
    }
    Object base = Buffers.writable(memory, bytes, MPI.BYTE);
    Buffers.requireShared(base);
    return base;
  }
}
