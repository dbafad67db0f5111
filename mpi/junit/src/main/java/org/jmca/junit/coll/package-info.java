/**
 * The contract test kit for coll components. {@link org.jmca.junit.coll.CollContract} starts it.
 */
@Export
@Version("1.0.0")
package org.jmca.junit.coll;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
