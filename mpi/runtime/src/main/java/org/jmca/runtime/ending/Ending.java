package org.jmca.runtime.ending;

import java.util.function.Supplier;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;

/** What a rank does when its job ends badly, which depends on whose JVM it runs in. */
public interface Ending extends PtlEvents {
  /** The rank is linked to its launcher, through whichever module the supplier gives. */
  void watch(Supplier<PtlModule> ptl, JobInfo job);

  /** Ends the job. It returns only where the JVM is somebody else's. */
  void abort(int status, String report);

  /** The rank has ended in order. */
  void finished();
}
