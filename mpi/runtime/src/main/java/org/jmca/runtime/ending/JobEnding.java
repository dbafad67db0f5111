package org.jmca.runtime.ending;

import java.util.function.Supplier;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.FolderHold;

/** What a rank does when its job ends badly, which depends on whose JVM it runs in. */
public interface JobEnding extends PtlEvents {
  /** The rank's container keeps its files here. Returns the hold, for the rank to close. */
  default FolderHold using(FolderHold containerFolder) {
    return containerFolder;
  }

  /** Init is about to throw, and there is no link over which to report why. */
  default void failedToLink(String reason) {}

  /** The rank is linked to its launcher, through whichever module the supplier gives. */
  void watch(Supplier<PtlModule> ptl, JobInfo job);

  /** Called several times a second, as the program may displace what {@link #watch} set up. */
  default void keepWatch() {}

  /** Runs the action, which must be quick, if the JVM is about to end under an open rank. */
  default void beforeHalt(Runnable action) {}

  /** Tells of the program's end, if that is the JVM's. */
  default void atExit(DeferredClose close) {}

  /** From now on an uncaught exception ends this rank alone, and the job goes on. */
  default void surviveFailures() {}

  /** Ends the job. It returns only where the JVM is somebody else's. */
  void abort(int status, String report);

  /** The rank has ended in order. */
  void finished();
}
