package org.jmca.spi.io;

import java.util.Map;
import java.util.Set;

/** One rank's access to one file. Only {@link #readAll} and {@link #writeAll} are collective. */
public interface IoModule {
  /**
   * Opens the file, for the module's scope to close. Rank 0 goes first, and it alone is given
   * {@code CREATE} and {@code EXCL}. Of the other flags only the direction concerns a module.
   */
  void open(Set<Mode> mode);

  /** Takes the hints that it knows, and passes over the others. */
  void hint(Map<String, String> hints);

  /** The hints in use. */
  Map<String, String> hints();

  /** The file's length in bytes. */
  long size();

  /** Cuts the file, or extends it with zeros. One member calls it while the others wait. */
  void resize(long bytes);

  /** Reserves storage for the first bytes, and keeps their contents. Called as {@link #resize}. */
  void preallocate(long bytes);

  /** Returns the bytes read, which the end of the file can make fewer. No others are touched. */
  long read(Access access);

  /** Writes all of it, and no byte of the file that the view leaves out. */
  void write(Access access);

  /** Collective: as {@link #read}. All members get a new {@link View} object in the same call. */
  long readAll(Access access);

  /** Collective: as {@link #write}, with views as in {@link #readAll}. */
  void writeAll(Access access);

  /** Returns when this rank's writes have reached the storage device. */
  void sync();

  /** Closes the file ahead of the scope, so that a write that fails only now is reported. */
  void finish();

  /** Removes the file, which this module does not have open. */
  void delete();
}
