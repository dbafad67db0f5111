/** Where the API facades get their rank, whichever host it has. */
package org.jmca.runtime.facade;
