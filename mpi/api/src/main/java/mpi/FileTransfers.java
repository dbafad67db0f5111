package mpi;

import static org.jmca.runtime.io.FileCall.Where.OFFSET;
import static org.jmca.runtime.io.FileCall.Where.OWN_POINTER;
import static org.jmca.runtime.io.FileCall.Where.SHARED_POINTER;

import java.nio.Buffer;
import java.util.function.Supplier;
import org.jmca.runtime.io.FileCall;
import org.jmca.runtime.io.FileCall.Where;
import org.jmca.runtime.io.FileRequest;
import org.jmca.runtime.io.OpenFile;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jspecify.annotations.Nullable;

/** The reads and writes of a {@link File}. Offsets count etypes of the view. */
abstract class FileTransfers extends FileHandle {
  static final boolean READ = false;
  static final boolean WRITE = true;
  static final boolean ALONE = false;
  static final boolean ALL = true;

  /** A request whose error goes to the file's handler. */
  private final class Pending extends Request {
    private final FileRequest access;

    Pending(FileRequest access) {
      super(session.self(), access);
      this.access = access;
    }

    @Override
    void deactivate(org.jmca.spi.Request complete) {
      access.markSeen();
      super.deactivate(complete);
    }

    @Override
    MPIException fail(MPIException error) throws MPIException {
      return FileTransfers.this.fail(error);
    }
  }

  FileTransfers(Session session, OpenFile file) {
    super(session, file);
  }

  /** Reads at an offset. */
  public Status readAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return transfer(READ, OFFSET, ALONE, offset, buf, count, type);
  }

  /** Begins {@link #readAt}. */
  public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return start(READ, OFFSET, ALONE, offset, buf, count, type);
  }

  /** Begins {@link #readAt}, on an array or a segment of any length. */
  public Request iReadAt(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return start(READ, OFFSET, ALONE, offset, buf, count, type);
  }

  /** Writes at an offset. */
  public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return transfer(WRITE, OFFSET, ALONE, offset, buf, count, type);
  }

  /** Begins {@link #writeAt}. */
  public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return start(WRITE, OFFSET, ALONE, offset, buf, count, type);
  }

  /** Begins {@link #writeAt}, on an array or a segment of any length. */
  public Request iWriteAt(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return start(WRITE, OFFSET, ALONE, offset, buf, count, type);
  }

  /** Collective: reads at an offset. */
  public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return transfer(READ, OFFSET, ALL, offset, buf, count, type);
  }

  /** Begins {@link #readAtAll}. */
  public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return start(READ, OFFSET, ALL, offset, buf, count, type);
  }

  /** Begins {@link #readAtAll}, on an array or a segment of any length. */
  public Request iReadAtAll(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return start(READ, OFFSET, ALL, offset, buf, count, type);
  }

  /** The first half of {@link #readAtAll}. A file has one split call at a time. */
  public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    begin(READ, OFFSET, offset, buf, count, type);
  }

  /** Ends {@link #readAtAllBegin}. */
  public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
    return end(READ, OFFSET);
  }

  /** Collective: writes at an offset. */
  public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return transfer(WRITE, OFFSET, ALL, offset, buf, count, type);
  }

  /** Begins {@link #writeAtAll}. */
  public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return start(WRITE, OFFSET, ALL, offset, buf, count, type);
  }

  /** Begins {@link #writeAtAll}, on an array or a segment of any length. */
  public Request iWriteAtAll(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return start(WRITE, OFFSET, ALL, offset, buf, count, type);
  }

  /** The first half of {@link #writeAtAll}. A file has one split call at a time. */
  public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    begin(WRITE, OFFSET, offset, buf, count, type);
  }

  /** Ends {@link #writeAtAllBegin}. */
  public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
    return end(WRITE, OFFSET);
  }

  /** Reads at this rank's own pointer, and moves it on. */
  public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return transfer(READ, OWN_POINTER, ALONE, 0, buf, count, type);
  }

  /** Begins {@link #read}. */
  public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return start(READ, OWN_POINTER, ALONE, 0, buf, count, type);
  }

  /** Begins {@link #read}, on an array or a segment of any length. */
  public Request iRead(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(READ, OWN_POINTER, ALONE, 0, buf, count, type);
  }

  /** Writes at this rank's own pointer, and moves it on. */
  public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return transfer(WRITE, OWN_POINTER, ALONE, 0, buf, count, type);
  }

  /** Begins {@link #write}. */
  public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return start(WRITE, OWN_POINTER, ALONE, 0, buf, count, type);
  }

  /** Begins {@link #write}, on an array or a segment of any length. */
  public Request iWrite(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(WRITE, OWN_POINTER, ALONE, 0, buf, count, type);
  }

  /** Collective: reads at this rank's own pointer, and moves it on. */
  public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return transfer(READ, OWN_POINTER, ALL, 0, buf, count, type);
  }

  /** Begins {@link #readAll}. */
  public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return start(READ, OWN_POINTER, ALL, 0, buf, count, type);
  }

  /** Begins {@link #readAll}, on an array or a segment of any length. */
  public Request iReadAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(READ, OWN_POINTER, ALL, 0, buf, count, type);
  }

  /** The first half of {@link #readAll}. A file has one split call at a time. */
  public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    begin(READ, OWN_POINTER, 0, buf, count, type);
  }

  /** Ends {@link #readAllBegin}. */
  public Status readAllEnd(@Nullable Object buf) throws MPIException {
    return end(READ, OWN_POINTER);
  }

  /** Collective: writes at this rank's own pointer, and moves it on. */
  public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return transfer(WRITE, OWN_POINTER, ALL, 0, buf, count, type);
  }

  /** Begins {@link #writeAll}. */
  public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return start(WRITE, OWN_POINTER, ALL, 0, buf, count, type);
  }

  /** Begins {@link #writeAll}, on an array or a segment of any length. */
  public Request iWriteAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(WRITE, OWN_POINTER, ALL, 0, buf, count, type);
  }

  /** The first half of {@link #writeAll}. A file has one split call at a time. */
  public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    begin(WRITE, OWN_POINTER, 0, buf, count, type);
  }

  /** Ends {@link #writeAllBegin}. */
  public Status writeAllEnd(@Nullable Object buf) throws MPIException {
    return end(WRITE, OWN_POINTER);
  }

  /** Reads at the shared pointer, and moves it on. */
  public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return transfer(READ, SHARED_POINTER, ALONE, 0, buf, count, type);
  }

  /** Begins {@link #readShared}. */
  public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return start(READ, SHARED_POINTER, ALONE, 0, buf, count, type);
  }

  /** Begins {@link #readShared}, on an array or a segment of any length. */
  public Request iReadShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(READ, SHARED_POINTER, ALONE, 0, buf, count, type);
  }

  /** Writes at the shared pointer, and moves it on. */
  public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return transfer(WRITE, SHARED_POINTER, ALONE, 0, buf, count, type);
  }

  /** Begins {@link #writeShared}. */
  public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return start(WRITE, SHARED_POINTER, ALONE, 0, buf, count, type);
  }

  /** Begins {@link #writeShared}, on an array or a segment of any length. */
  public Request iWriteShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(WRITE, SHARED_POINTER, ALONE, 0, buf, count, type);
  }

  /** Collective: reads at the shared pointer, in the order of the ranks. */
  public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return transfer(READ, SHARED_POINTER, ALL, 0, buf, count, type);
  }

  /** The first half of {@link #readOrdered}. A file has one split call at a time. */
  public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    begin(READ, SHARED_POINTER, 0, buf, count, type);
  }

  /** Ends {@link #readOrderedBegin}. */
  public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
    return end(READ, SHARED_POINTER);
  }

  /** Collective: writes at the shared pointer, in the order of the ranks. */
  public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return transfer(WRITE, SHARED_POINTER, ALL, 0, buf, count, type);
  }

  /** The first half of {@link #writeOrdered}. A file has one split call at a time. */
  public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    begin(WRITE, SHARED_POINTER, 0, buf, count, type);
  }

  /** Ends {@link #writeOrderedBegin}. */
  public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
    return end(WRITE, SHARED_POINTER);
  }

  /**
   * A buffer's mistake must fail a collective call from within, as the others wait for this rank.
   */
  final Status transferAll(boolean writes, Where where, boolean collective, long offset, Object buf)
      throws MPIException {
    Supplier<FileCall.Buffer> whole =
        () -> {
          if (buf == null) {
            throw new MpiError(ErrorClass.BUFFER, "the buffer is null");
          }
          return buffer(writes, buf, WholeBuffers.count(buf), WholeBuffers.type(buf));
        };
    FileCall call = new FileCall(writes, where, collective, offset, whole);
    return status(call(file -> file.accesses().run(call)));
  }

  private Status transfer(
      boolean writes,
      Where where,
      boolean collective,
      long offset,
      @Nullable Object buf,
      long count,
      Datatype type)
      throws MPIException {
    FileCall call =
        new FileCall(writes, where, collective, offset, () -> buffer(writes, buf, count, type));
    return status(call(file -> file.accesses().run(call)));
  }

  private Request start(
      boolean writes,
      Where where,
      boolean collective,
      long offset,
      @Nullable Object buf,
      long count,
      Datatype type)
      throws MPIException {
    Supplier<FileCall.Buffer> shareable =
        () -> {
          FileCall.Buffer buffer = buffer(writes, buf, count, type);
          Buffers.requireShared(buffer.base());
          return buffer;
        };
    FileCall call = new FileCall(writes, where, collective, offset, shareable);
    return new Pending(call(file -> file.accesses().start(call)));
  }

  private void begin(
      boolean writes, Where where, long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    FileCall call =
        new FileCall(writes, where, ALL, offset, () -> buffer(writes, buf, count, type));
    run(file -> file.accesses().begin(call));
  }

  private Status end(boolean writes, Where where) throws MPIException {
    return status(call(file -> file.accesses().end(writes, where)));
  }

  private static FileCall.Buffer buffer(
      boolean writes, @Nullable Object buf, long count, Datatype type) {
    Object base = writes ? Buffers.readable(buf, count, type) : Buffers.writable(buf, count, type);
    return new FileCall.Buffer(
        base,
        Buffers.offset(buf, base),
        count * type.map().size(),
        type.map(),
        ElementKind.of(buf));
  }

  private static Status status(long bytes) {
    return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, bytes);
  }
}
