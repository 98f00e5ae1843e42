     D d               S               D   INZ(D'1992-03-24')
     D ymd             S               D   DATFMT(*YMD)
     D z               S               Z
     D n               S              6P 0 INZ(210991)
     D c               S              8A
     D days            S              5P 0
     C                   MOVE      d             ymd
     C                   MOVE      ymd           c
       dsply c;
     C     *DMY          MOVE      n             d
       dsply %char(d);
     C     *MDY          MOVE      ymd           n
       dsply %char(n);
     C     ymd           SUBDUR    d             days:*D
       dsply %char(days);
     C                   ADDDUR    2:*MONTHS     d
     C                   EXTRCT    d:*M          days
       dsply %char(days);
     C                   MOVE      d             z
       dsply %char(z);
     C                   SETON                                        LR
