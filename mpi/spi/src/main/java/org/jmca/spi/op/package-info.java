/**
 * Reduction operations, predefined and the user's.
 *
 * <p>A facade calls {@link org.jmca.spi.op.Reduction#check} before any data moves. Whoever runs the
 * reduction then calls {@link org.jmca.spi.op.Reduction#apply} with the operand of the lower ranks
 * as {@code in}. A predefined operation allocates nothing and may run under the rank's lock. One
 * that {@linkplain org.jmca.spi.op.Reduction#isUserCode() is user code} must run outside it, and
 * may throw anything.
 */
@Export
@Version("1.1.0")
package org.jmca.spi.op;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
