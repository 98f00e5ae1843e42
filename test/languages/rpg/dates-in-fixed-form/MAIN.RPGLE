     H DATFMT(*MDY)
     D DAY             S               D   DATFMT(*DMY)
     D DAYS            S               D   DIM(2) INZ(D'01/15/24')
     D PARTS           S              2P 0 DIM(2)
     D STAMP           S               Z
     D LONG            S             30A
     D BIG             C                   12345
     D                                     67
     C                   MOVE      010224        DAY
     C                   ADDDUR    1:*D          DAYS
     C                   EXTRCT    DAYS:*D       PARTS
     C                   EVAL      LONG = 'XXXX2024-01-15-10.11.12.000000'
     C                   MOVE      LONG          STAMP
       dsply %char(day : *iso);
       dsply %char(parts(1) * 100 + parts(2));
       dsply %char(stamp);
       dsply %char(day + %time(stamp));
       day += %diff(day : days(1) : *days);
       dsply %char(day : *iso);
       dsply %char(big);
       dsply 'abc-
       def';
       return;
