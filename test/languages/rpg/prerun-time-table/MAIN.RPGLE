     FRATES     IT   F    8        DISK
     D TABCODE         S              1A   DIM(4) PERRCD(2) FROMFILE(RATES)
     D TABRATE         S              3P 1 DIM(4) ALT(TABCODE)
       if %tlookup('C' : tabcode : tabrate);
         dsply %char(tabrate);
       endif;
       return;
