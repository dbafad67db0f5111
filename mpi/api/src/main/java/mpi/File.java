package mpi;

import java.util.Objects;
import org.jmca.runtime.Rank;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.io.OpenFile;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * A file that the ranks of a communicator have opened together.
 *
 * <p>Its errors throw, unless it is given another {@linkplain #setErrhandler handler}. A collective
 * call that fails on one rank fails on all. A read that meets the end of the file leaves the rest
 * of its buffer untouched, and its status tells how far it got.
 */
public final class File extends FileShortForms implements AutoCloseable {
  private final int amode;
  private volatile FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

  /** Collective: opens a file, with a mode made of the {@code MPI.MODE_} flags. */
  public File(Comm comm, String filename, int amode) throws MPIException {
    this(comm, filename, amode, MPI.INFO_NULL);
  }

  /** Collective: opens a file, with hints. */
  public File(Comm comm, String filename, int amode, Info info) throws MPIException {
    super(comm.session, open(comm, Objects.requireNonNull(filename, "filename"), amode, info));
    this.amode = amode;
  }

  /** Removes a file. One rank calls it. */
  public static void delete(String filename) throws MPIException {
    delete(filename, MPI.INFO_NULL);
  }

  /** Removes a file, with hints. */
  public static void delete(String filename, Info info) throws MPIException {
    Objects.requireNonNull(filename, "filename");
    Session any = Session.any(MPI.COMM_WORLD.session);
    any.noteCaller();
    Rank rank = any.rank();
    try {
      rank.files().delete(rank.communicators().self(), filename, info.hints());
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  /** Makes a handler for files. See {@link Errhandler.Callback} for how it runs. */
  public static Errhandler createErrhandler(Errhandler.Callback<? super File> callback) {
    return Errhandler.of(File.class, callback);
  }

  /**
   * Collective: waits for its non-blocking accesses and closes it. If one has failed and no wait or
   * test has reported that, this does.
   */
  @Override
  public void close() throws MPIException {
    run(OpenFile::close);
  }

  /** Collective: cuts it to so many bytes, or extends it with zeros. */
  public void setSize(long size) throws MPIException {
    run(file -> file.resize(size));
  }

  /** Collective: reserves storage for its first bytes. It never shrinks. */
  public void preallocate(long size) throws MPIException {
    run(file -> file.preallocate(size));
  }

  /** Its length in bytes. */
  public long getSize() throws MPIException {
    return call(OpenFile::size);
  }

  /** The ranks that opened it. */
  public Group getGroup() throws MPIException {
    return call(file -> new Group(session, file.comm().local()));
  }

  /** The mode that it was opened with. */
  public int getAMode() throws MPIException {
    return call(_ -> amode);
  }

  /** Collective: changes hints. */
  public void setInfo(Info info) throws MPIException {
    run(file -> file.hint(info::hints));
  }

  /** The hints in use, in a new object. */
  public Info getInfo() throws MPIException {
    return call(file -> Info.of(file.hints()));
  }

  /**
   * Collective: sets the part of the file that this rank sees, and puts both pointers at its start.
   *
   * @param disp in bytes, or {@code MPI.DISPLACEMENT_CURRENT} for a sequential file
   * @param datarep {@code native}, {@code internal} or {@code external32}
   */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep)
      throws MPIException {
    setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
  }

  /** Collective: sets the view, and hints. */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info)
      throws MPIException {
    long start =
        call(
            file ->
                file.setView(
                    () ->
                        new OpenFile.NewView(
                            disp,
                            disp == MPI.DISPLACEMENT_CURRENT,
                            etype.committed(),
                            filetype.committed(),
                            Objects.requireNonNull(datarep, "datarep"),
                            info.hints())));
    view = new FileView(start, etype, filetype, datarep);
  }

  /** Its view, with the caller's own datatypes. At first it is all the bytes, {@code native}. */
  public FileView getView() {
    return view;
  }

  /** Moves this rank's own pointer, by etypes from one of the {@code MPI.SEEK_} places. */
  public void seek(long offset, int whence) throws MPIException {
    run(file -> file.seek(offset, whence(whence)));
  }

  /** This rank's own pointer, in etypes. */
  public long getPosition() throws MPIException {
    return call(OpenFile::position);
  }

  /** The byte of the file at which an etype of the view begins. */
  public long getByteOffset(long offset) throws MPIException {
    return call(file -> file.byteOffset(offset));
  }

  /** Collective: moves the shared pointer, as {@link #seek} does. */
  public void seekShared(long offset, int whence) throws MPIException {
    run(file -> file.seekShared(offset, () -> whence(whence)));
  }

  /** The shared pointer, in etypes. */
  public long getPositionShared() throws MPIException {
    return call(OpenFile::sharedPosition);
  }

  /** A type's extent in the file, counted as {@link Datatype#getExtent()} counts. */
  public int getTypeExtent(Datatype type) throws MPIException {
    run(_ -> type.map());
    return type.getExtent();
  }

  /** Collective: in atomic mode, each access happens at once and is seen by the next. */
  public void setAtomicity(boolean atomicity) throws MPIException {
    run(file -> file.setAtomic(atomicity));
  }

  /** Whether it is in atomic mode. */
  public boolean getAtomicity() throws MPIException {
    return call(OpenFile::isAtomic);
  }

  /** Collective: returns when every rank's writes have reached the storage device. */
  public void sync() throws MPIException {
    run(OpenFile::sync);
  }

  private static OpenFile open(Comm comm, String filename, int amode, Info info)
      throws MPIException {
    comm.session.check();
    try {
      OpenCommunicator parent = comm.openFor(comm.session);
      return comm.session.add(
          comm.session.rank().files().open(parent, filename, amode, () -> info.hints()));
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  private static OpenFile.Whence whence(int whence) {
    return switch (whence) {
      case MPI.SEEK_SET -> OpenFile.Whence.SET;
      case MPI.SEEK_CUR -> OpenFile.Whence.CUR;
      case MPI.SEEK_END -> OpenFile.Whence.END;
      default ->
          throw new MpiError(
              ErrorClass.ARG, whence + " is none of SEEK_SET, SEEK_CUR and SEEK_END");
    };
  }
}
