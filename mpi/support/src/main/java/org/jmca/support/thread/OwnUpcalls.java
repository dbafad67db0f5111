package org.jmca.support.thread;

import java.lang.foreign.FunctionDescriptor;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The upcall stubs that components make, which the deadlock finder must not take for a program's.
 */
public final class OwnUpcalls {
  private static final Set<FunctionDescriptor> SIGNATURES = ConcurrentHashMap.newKeySet();

  private OwnUpcalls() {}

  /** A component has made a stub that never runs the program's code. */
  public static void note(FunctionDescriptor signature) {
    SIGNATURES.add(signature);
  }

  /** How many different signatures they have. */
  public static int signatures() {
    return SIGNATURES.size();
  }
}
