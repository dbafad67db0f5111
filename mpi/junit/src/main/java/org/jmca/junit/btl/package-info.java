/** The contract test kit for btl components. {@link org.jmca.junit.btl.BtlContract} starts it. */
@Export
@Version("1.0.0")
package org.jmca.junit.btl;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
