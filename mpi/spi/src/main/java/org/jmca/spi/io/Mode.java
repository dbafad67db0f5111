package org.jmca.spi.io;

/** The flags of an access mode. Each is the bit {@code 1 << ordinal()} of the API's number. */
public enum Mode {
  CREATE,
  RDONLY,
  WRONLY,
  RDWR,
  DELETE_ON_CLOSE,
  UNIQUE_OPEN,
  EXCL,
  APPEND,
  SEQUENTIAL
}
