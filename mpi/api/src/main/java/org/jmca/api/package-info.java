/** What the api bundle does in an OSGi container: it registers {@link mpi.SessionService}. */
package org.jmca.api;
