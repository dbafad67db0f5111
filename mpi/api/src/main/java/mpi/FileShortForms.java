package mpi;

import org.jmca.runtime.io.FileCall.Where;
import org.jmca.runtime.io.OpenFile;

/** Reads and writes that take the count and the datatype from the buffer. */
abstract class FileShortForms extends FileTransfers {
  FileShortForms(Session session, OpenFile file) {
    super(session, file);
  }

  /** Fills all of a buffer from the own pointer on, or reads to the end of the file. */
  public Status read(Object buf) throws MPIException {
    return transferAll(READ, Where.OWN_POINTER, ALONE, 0, buf);
  }

  /** Writes all of a buffer at the own pointer. */
  public Status write(Object buf) throws MPIException {
    return transferAll(WRITE, Where.OWN_POINTER, ALONE, 0, buf);
  }

  /** Collective: as {@link #read(Object)}. */
  public Status readAll(Object buf) throws MPIException {
    return transferAll(READ, Where.OWN_POINTER, ALL, 0, buf);
  }

  /** Collective: as {@link #write(Object)}. */
  public Status writeAll(Object buf) throws MPIException {
    return transferAll(WRITE, Where.OWN_POINTER, ALL, 0, buf);
  }

  /** As {@link #read(Object)}, at an offset. */
  public Status readAt(long offset, Object buf) throws MPIException {
    return transferAll(READ, Where.OFFSET, ALONE, offset, buf);
  }

  /** As {@link #write(Object)}, at an offset. */
  public Status writeAt(long offset, Object buf) throws MPIException {
    return transferAll(WRITE, Where.OFFSET, ALONE, offset, buf);
  }

  /** Collective: as {@link #readAt(long, Object)}. */
  public Status readAtAll(long offset, Object buf) throws MPIException {
    return transferAll(READ, Where.OFFSET, ALL, offset, buf);
  }

  /** Collective: as {@link #writeAt(long, Object)}. */
  public Status writeAtAll(long offset, Object buf) throws MPIException {
    return transferAll(WRITE, Where.OFFSET, ALL, offset, buf);
  }
}
