// The bundler collects imported stylesheets into one file for each app.
declare module '*.css';
