/** What every framework shares: errors, peers, communicators, requests and progress. */
@Export
@Version("1.1.0")
package org.jmca.spi;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
