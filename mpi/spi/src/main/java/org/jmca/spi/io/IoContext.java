package org.jmca.spi.io;

import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;

/** What an io component is asked about. */
public final class IoContext extends ForwardingContext {
  private final String fileName;
  private final FileGroup group;

  public IoContext(Context base, String fileName, FileGroup group) {
    super(base);
    this.fileName = fileName;
    this.group = group;
  }

  /** As the program gave it. */
  public String fileName() {
    return fileName;
  }

  /** The ranks that open the file; for a delete, this one alone. */
  public FileGroup group() {
    return group;
  }
}
