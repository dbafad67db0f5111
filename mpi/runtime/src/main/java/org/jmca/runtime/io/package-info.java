/**
 * Open files, on top of the io framework's modules.
 *
 * <p>Each file has a communicator of its own. Its shared pointer and the lock of atomic mode live
 * in its rank 0 and are reached by messages, so they need no file locks and no second file, and
 * work alike for processes and threads.
 */
package org.jmca.runtime.io;
