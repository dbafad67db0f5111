package org.jmca.runtime.progress;

import org.jmca.spi.Progress;

/** A wait that any arriving message may end. Asking it has no effect, so any thread may. */
public interface ArrivalCondition extends Progress.Condition {}
