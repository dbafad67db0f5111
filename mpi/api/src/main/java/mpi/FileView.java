package mpi;

/** The part of a file that a rank sees, as given to {@link File#setView}. */
public final class FileView {
  private final long disp;
  private final Datatype etype;
  private final Datatype filetype;
  private final String datarep;

  /** A plain record of the four values. */
  public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
    this.disp = disp;
    this.etype = etype;
    this.filetype = filetype;
    this.datarep = datarep;
  }

  /** The bytes of the file before the view. */
  public long getDisp() {
    return disp;
  }

  /** The unit of offsets and pointers. */
  public Datatype getEType() {
    return etype;
  }

  /** The pattern that repeats through the file. */
  public Datatype getFileType() {
    return filetype;
  }

  /** The data representation. */
  public String getDataRep() {
    return datarep;
  }
}
